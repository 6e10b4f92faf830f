"""Data sets of the carData package."""
