"""Whole charts, each drawn on a canvas from arrays."""
