"""R source text to language objects, and back."""
