"""The R package broom."""
