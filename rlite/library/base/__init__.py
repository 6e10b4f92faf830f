"""R's base package."""
