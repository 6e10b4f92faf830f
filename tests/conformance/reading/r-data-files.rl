# Files that R saved are read, and what is saved reads back the same.
d <- readRDS("frame.rds")
str(d); is.nan(d$x)
load("workspace.RData", verbose = TRUE)
identical(frame, d); others
path <- tempfile()
saveRDS(others, path); identical(readRDS(path), others)
double <- function(x, by = 2) sapply(x, function(y) y * by)
save(d, double, file = path, compress = "bzip2"); rm(d, double)
kept <- new.env(); print(load(path, kept)); identical(kept$d, frame); kept$double(1:2)
