"""The R package haven."""
