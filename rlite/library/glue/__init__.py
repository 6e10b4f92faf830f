"""Text with code in braces."""
