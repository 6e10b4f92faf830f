"""From a formula to blocks of a design matrix: terms, model frame, encoding."""
