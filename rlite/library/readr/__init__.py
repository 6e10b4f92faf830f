"""The R package readr."""
