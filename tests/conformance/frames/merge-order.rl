# The order of merged rows, which for tied keys is not that of either table.
set.seed(3)
merge(mtcars[1:3], data.frame(cyl = c(8, 4, 6), size = c("big", "small", "mid")))$mpg
for (n in c(8, 15, 60, 200)) {
  x <- data.frame(k = sample(12, n, TRUE), i = 1:n)
  y <- data.frame(k = sample(3:15, 14, TRUE), j = 1:14)
  for (sorted in c(TRUE, FALSE)) for (outer in c(FALSE, TRUE)) {
    m <- merge(x, y, sort = sorted, all = outer)
    cat(nrow(m), sum(m$i * seq_len(nrow(m)), na.rm = TRUE), sum(m$j * seq_len(nrow(m)), na.rm = TRUE), "\n")
  }
}
a <- data.frame(k = c(10, 9, 1), j = 1, a = 1:3)
b <- data.frame(k = c(9, 10, 2), j = 1, b = 1:3)
merge(a, b)
merge(a, b, all = TRUE)
merge(a, b, by.x = "a", by.y = "b", all.y = TRUE)
merge(a, b, by.x = "k", by.y = "b")
merge(data.frame(f = factor(c("u", "v", NA))), data.frame(f = c("w", "u", NA), z = 1:3), all = TRUE)
merge(data.frame(f = c(1, NA)), data.frame(f = c(NA, 1), z = 1:2), incomparables = NA)
merge(a[0, ], b)
merge(a[1:2, ], b[1:2, ], by = NULL)
