"""What all models share: formulas, frames, fields and new data."""
