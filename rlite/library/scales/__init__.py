"""Labels, breaks and transformations for scales."""
