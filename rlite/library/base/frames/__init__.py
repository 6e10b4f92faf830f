"""Data frames, factors and tables."""
