"""The forcats package: reordering and recoding factors."""
