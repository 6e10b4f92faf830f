"""The layered grammar of graphics (Wilkinson, 2005; Wickham, 2010), on plain arrays.

A `Plot` is a list of layers, each a table with a column for every aesthetic. `build` takes each
table through these stages, and `figure` paints the result on a page:

    facets      deal the rows to panels
    scales      put x and y on the axes: transform numbers, number the categories
    statistics  replace each group's rows by a summary: bins, a box, a fitted line
    geoms       give each row its extent: a bar's sides, a tile's corners
    positions   move apart what would overlap
    scales      fit the axes to the result, and turn other columns into colours, shapes and sizes

A statistic, a geom and a position are written for one orientation. For the other, and for flipped
coordinates, the x and y columns change names on the way in and on the way out.
"""
