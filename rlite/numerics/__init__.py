"""Numerical building blocks: least squares, distributions, random streams, digits."""
