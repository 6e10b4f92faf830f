# Canonical correlations of two sets of columns.
cancor(iris[1:2], iris[3:4])$cor
