"""The R package kableExtra: styles for the tables of `kable`."""
