"""The R package stargazer: its text tables of fits."""
