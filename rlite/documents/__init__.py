"""Scripts rendered as documents."""
