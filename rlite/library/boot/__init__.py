"""The ordinary bootstrap and cross-validation, from the boot package."""
