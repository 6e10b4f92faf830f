"""rlite from Python and Jupyter."""
