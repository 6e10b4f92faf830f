"""Labels and breaks for scales."""
