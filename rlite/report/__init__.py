"""The one-call report: a fit in, a view out."""
