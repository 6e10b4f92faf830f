"""Dates and times as R values, and as text."""
