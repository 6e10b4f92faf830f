# A POSIXlt is a list of fields, but acts as a vector of times.
x <- strptime(c("2020-01-03", "2020-01-01", "2020-01-03"), "%Y-%m-%d", tz = "UTC")
seq_along(x)
NROW(x)
rev(x[1:2])
head(x)
tail(x, 2)
rep(x[2], 2)
unique(x)
sort(x, decreasing = TRUE)
x[[2]]
x$mday
sapply(x, format, "%d")
x[2] <- as.POSIXct("2021-05-06", tz = "UTC")
x

d <- data.frame(a = 1:3)
d$when <- x
d[["again"]] <- x
d[2:3, ]
within(d, later <- x)
as.Date(d$when)
