"""The dplyr package: verbs for data frames."""
