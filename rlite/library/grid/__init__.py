"""The units, arrows, text and viewports of grid that ggplot2 and gridExtra take."""
