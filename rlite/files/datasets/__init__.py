"""Tables too large for memory, read a partition at a time.

partitions  what every such table offers
discovery   finds the files that a folder or a pattern names
parquet     Parquet files, split by row groups
delimited   CSV files, split by lines, with types settled over all of them
scheduling  one pass over the partitions, on Dask's threads or on a cluster
"""
