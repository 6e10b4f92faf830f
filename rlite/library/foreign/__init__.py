"""The R package foreign."""
