"""The units, arrows and text of grid that ggplot2 and gridExtra take."""
