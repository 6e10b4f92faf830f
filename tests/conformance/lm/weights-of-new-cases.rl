# A formula of weights sees the fit's own variables, and then the place where it was written.
fit <- lm(dist ~ speed, cars, weights = 1 / speed)
head(suppressWarnings(predict(fit, interval = "prediction", weights = ~ 1 / speed)), 3)
k <- 2
scaled <- function(k) ~ k / speed
predict(fit, data.frame(speed = c(10, 20)), interval = "prediction", weights = scaled(5))
