"""Scripts and R Markdown as documents.

`source` splits a file into prose and chunks, `weaving` runs it and keeps `pieces`, and `as_html`
and `as_text` write those out. `rendering` does all three.
"""
