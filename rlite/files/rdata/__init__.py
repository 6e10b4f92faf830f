"""R's own data files, .rds and .RData, in the format that "R Internals" (section 1.8) describes."""
