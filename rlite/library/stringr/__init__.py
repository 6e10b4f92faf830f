"""The stringr package: text, by way of base R's functions."""
