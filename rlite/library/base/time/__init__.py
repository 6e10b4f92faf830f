"""Dates, times and spans of time."""
