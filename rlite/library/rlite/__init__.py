"""What rlite adds to R: the teaching functions, the checks of a fit and the report."""
