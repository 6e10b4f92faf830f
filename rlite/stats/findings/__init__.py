"""What is wrong with a linear fit, if anything. Start at `diagnosis`."""
