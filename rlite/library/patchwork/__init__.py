"""ggplot2 plots joined by operators."""
