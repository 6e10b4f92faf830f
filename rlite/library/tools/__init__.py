"""The R package tools."""
