"""rlite in Jupyter: a magic for Python notebooks, and a kernel of its own."""
