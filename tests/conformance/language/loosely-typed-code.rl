# A wide space, as an East Asian keyboard types it.
x <-　c(1, 2, 4, 7)
set.seed("123")
runif(1)
structure(1:3, .Tsp = c(1, 3, 1), class = "ts")
t(summary(x))
merge(c(a = 1, b = 2), c(a = 3), by = 0, all = TRUE)
y <- x^2
xy.coords(y ~ log(x))[1:2]
lowess(y ~ x)$y
