# Several series in one matrix.
x <- ts(cbind(a = 1:4, b = c(2, 4, 8, 16)), start = c(2020, 2), frequency = 4)
x[, "b"]
x[, 2:1]
x[, 1, drop = FALSE]
x[2:3, "b"]
x[2, ]
x[3]
ts.intersect(b = x[, "b"], before = lag(x[, "b"], -1))
data.frame(x)
as.data.frame(x)
x - x[, "a"]
na.omit(cbind(now = x[, "b"], before = lag(x[, "b"], -1)))
ts.union(x, lag(x), dframe = TRUE)
