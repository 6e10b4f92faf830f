"""The R functions, as thin adapters, in one folder for each R package."""
