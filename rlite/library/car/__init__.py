"""The R package car."""
