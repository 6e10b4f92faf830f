"""Linear models and the analysis of variance."""
