"""Random numbers that agree with R's, draw for draw, and leave the stream where R leaves it."""
