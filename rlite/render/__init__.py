"""Values and results as text and HTML."""
