"""R's language for correlation and regression, in Python."""

__version__ = "0.1.0"
# The release of R whose results rlite gives.
R_VERSION = "4.5.3"
