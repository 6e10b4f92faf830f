"""The tidyselect package: choosing columns."""
