# summary of numbers, lists, dates, matrices and awkward columns.
summary(c(123456.7, 1, NA)); summary(c(1e-10, 1, 1e5)); summary(numeric(0)); summary(c(-Inf, 1, 2.5))
summary(pi * 1:10, digits = 3); print(summary(precip), digits = 2); summary(1:10, quantile.type = 1)
format(summary(c(1.2345, NA, 10))); unclass(summary(c(1, NA))); round(summary(precip), 1)
summary(precip)[c(1, 6)]; summary(precip)["Mean"]; rbind(summary(1:4), summary(2:9))
summary(list(a = 1:10, b = cars)); summary(list(1, "a")); summary(NULL); summary(y ~ x); summary(list())
summary(as.Date("2020-01-01") + c(0:10, NA)); summary(as.difftime(1:3, units = "days"))
summary(factor(c(1:10, NA, 3, 3)), maxsum = 4)
summary(data.frame(f = factor(c(1:10, NA, 3, 3)), l = NA, x = NA_real_))
summary(data.frame(d = as.Date("2020-01-01") + c(0, 5, NA), s = as.difftime(1:3, units = "days")))
summary(data.frame()); summary(cars[0, ]); summary(matrix(1:4, 2)); summary(state.x77[, 1:5])
summary(trees, digits = 2); summary(mtcars); summary(cars)[4, ]
tapply(mtcars$mpg, mtcars$am, summary); sapply(cars, summary)
