"""The R package moments."""
