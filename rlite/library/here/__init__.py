"""The R package here."""
