"""The report: a fit in, one view out.

`subject` says what kind of fit it is and what its variables are called. Each section works out
its numbers and hands them, as text, to a template of prose in `templates/text/report/`. `layout`
sets that prose, with its tables and plots, as text or as HTML. Start at `outline`.
"""
