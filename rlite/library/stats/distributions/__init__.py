"""Densities, probabilities, quantiles and random draws."""
