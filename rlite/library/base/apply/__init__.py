"""Calling a function on each part of a value."""
