"""Strings and regular expressions."""
