# write.table and write.csv on frames, matrices, tables and vectors.
d <- data.frame(n = c(1.5, NA, 1e-20), s = c('say "hi"', NA, "-5"), f = factor(c("u", "v", NA)),
                day = as.Date("2024-01-05") + 0:2, ok = c(TRUE, NA, FALSE))
write.csv(d); write.csv2(d, row.names = FALSE, na = ""); write.table(d)
write.table(d[1:3], quote = 3, sep = "|", col.names = c("A", "B", "C"), row.names = c("x", "y", "z"))
write.table(d[1], col.names = NA, sep = ",", dec = ";", eol = "!\n")
write.table(matrix(1:4, 2)); write.csv(cor(cars)); write.csv(c(a = 1.5)); write.csv(1:2)
write.csv(table(a = c(1, 1, 2))); write.csv(table(c(1, 2), c(1, 2))); write.csv(d[0, 1:2])
write.csv(data.frame(a = 1, m = I(matrix(1:2, 1))))
write(1:7, ""); write(c("a", "b"), ""); write(1:4, "", ncolumns = 2, sep = ",")
path <- tempfile(fileext = ".csv.gz")
write.csv(cars, gzfile(path), row.names = FALSE); dim(read.csv(path))
readr::write_csv(data.frame(x = c(1 / 3, 1e5, 1e-5, 1e15, NA), s = c("a b", "a,b", 'q"', NA, "z")), path)
writeLines(readLines(path))
