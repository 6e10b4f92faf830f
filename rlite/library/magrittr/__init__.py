"""The magrittr package: pipes."""
