"""The rlang package: code that carries its environment."""
