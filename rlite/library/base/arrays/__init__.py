"""Matrices, arrays and linear algebra."""
