"""The R package knitr: what the code inside a document calls."""
