"""Connections, files and folders."""
