"""Reading and writing the files that data come in."""
