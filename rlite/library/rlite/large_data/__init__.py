"""Models of data larger than memory.

opening      `open_dataset`, and the methods of a dataset
portable     R code with all that it reads, as bytes for a worker
scanning     a pass that evaluates R code on every batch of rows
row_by_row   the check that code gives a row the same value whatever rows are around it
settling     terms rewritten with their means, levels and bases built in
fitting      `lm`: each batch gives a triangle, and the triangles merge
fits         the fields and methods of such a fit
correlation  `cor` and `cov`
"""
