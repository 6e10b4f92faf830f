"""The R package lmtest."""
