"""The R package readxl."""
