"""The R package arrow."""
