"""The parts of the MASS package that regression courses use."""
