"""Summarising and reshaping data."""
