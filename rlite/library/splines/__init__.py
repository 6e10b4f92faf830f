"""R's splines package: bases for regression splines."""
