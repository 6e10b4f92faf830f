"""Several ggplot2 plots on one page."""
