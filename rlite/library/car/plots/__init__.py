"""The plots of the R package car."""
