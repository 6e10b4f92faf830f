"""R's language for correlation and regression, in Python."""

__version__ = "0.1.0"
