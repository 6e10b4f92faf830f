h <- hist(mtcars$mpg, plot = FALSE)
h
str(h)
hist(precip, breaks = 12, plot = FALSE)$counts
hist(precip, breaks = "FD", plot = FALSE)$breaks
hist(rivers, breaks = "Scott", plot = FALSE)$breaks
hist(1:10, breaks = c(0, 2, 5, 10), plot = FALSE)[c("counts", "density", "equidist")]
hist(c(1, 2, 2, 3, NA, Inf), breaks = 1:3, right = FALSE, plot = FALSE)$counts
hist(c(0.1 + 0.2, 0.1, 0.7), breaks = seq(0, 1, 0.1), plot = FALSE)$counts
hist(rep(5, 3), plot = FALSE)$breaks
tryCatch(hist(1:10, breaks = c(2, 8), plot = FALSE), error = conditionMessage)
c(nclass.Sturges(precip), nclass.scott(precip), nclass.FD(precip), nclass.FD(c(rep(1, 20), 2:4)))
pretty(c(3, 97))
pretty(c(-0.012, 0.3), n = 10)
pretty(1234.1)
pretty(c(0, 0))
pretty(1:20, n = 2)
pretty(1:15, high.u.bias = 2)
days <- as.Date("2021-01-05") + 0:9 * 11
hist(days, "months", freq = TRUE, format = "%b")$counts
hist(days, "weeks", plot = FALSE)$breaks
