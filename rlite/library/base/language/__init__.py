"""Code, functions, environments and conditions."""
