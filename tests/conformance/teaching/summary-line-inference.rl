# With n, a line from summary numbers gives what lm gives on the data.
fit <- if (exists("line_from_stats")) {
  with(cars, line_from_stats(mean(speed), sd(speed), mean(dist), sd(dist), cor(speed, dist), 50))
} else {
  lm(y ~ x, data.frame(x = cars$speed, y = cars$dist))
}
coef(summary(fit))
confint(fit, level = 0.9)
vcov(fit)
summary(fit)[c("sigma", "r.squared", "adj.r.squared", "fstatistic")]
predict(fit, data.frame(x = c(10, 21)), interval = "confidence")
predict(fit, data.frame(x = c(10, 21)), interval = "prediction", level = 0.8)
