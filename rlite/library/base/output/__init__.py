"""Formatting, printing and summaries."""
