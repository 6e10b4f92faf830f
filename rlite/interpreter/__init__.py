"""The evaluator, and the mechanism by which built-ins are declared and called."""
