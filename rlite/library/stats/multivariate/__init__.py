"""Correlation, distances, components and clusters."""
