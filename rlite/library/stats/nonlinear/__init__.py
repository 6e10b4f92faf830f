"""Nonlinear least squares, optimisation and roots."""
