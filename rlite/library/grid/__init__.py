"""The units and arrows of grid that ggplot2 takes."""
