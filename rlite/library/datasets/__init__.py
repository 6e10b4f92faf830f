"""The R package datasets."""
