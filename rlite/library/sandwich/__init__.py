"""The R package sandwich."""
