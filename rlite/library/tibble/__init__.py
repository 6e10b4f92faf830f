"""The tibble package: strict data frames that print compactly."""
