"""The jinja2 templates for text and HTML output."""
