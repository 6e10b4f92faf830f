"""Plots of fits and of other results."""
