"""Several ggplot2 plots as one labelled figure."""
