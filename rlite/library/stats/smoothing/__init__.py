"""Smoothers and interpolation."""
