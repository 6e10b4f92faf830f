"""Options, packages and the process."""
