"""Matrices of plots and of correlations."""
