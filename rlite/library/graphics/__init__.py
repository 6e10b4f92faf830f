"""R's graphics package: base plots."""
