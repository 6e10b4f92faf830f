"""The R package faraway."""
