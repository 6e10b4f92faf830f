# loess with weights, several predictors, robustness and missing rows.
fit <- loess(dist ~ speed, cars)
summary(fit)
head(fitted(fit), 3)
head(residuals(fit), 3)
head(predict(fit), 3)
predict(fit, c(a = 10, b = 11))
predict(fit, data.frame(speed = c(10, NA, 30)), se = TRUE)
predict(fit, cars[c(5, 9), ])
lapply(predict(fit, se = TRUE), head, 2)
surface <- loess(mpg ~ wt + log(hp), mtcars, family = "symmetric", surface = "direct")
summary(surface)
head(fitted(surface), 2)
predict(surface, head(mtcars, 2), se = TRUE)
predict(surface, expand.grid(wt = 2:3, hp = c(100, 400)))
predict(loess(mpg ~ wt, mtcars, weights = cyl), data.frame(wt = 3), se = TRUE)
loess(mpg ~ wt + hp, mtcars, parametric = "wt", drop.square = "wt")
ozone <- loess(Ozone ~ Temp, airquality, subset = Month < 8, na.action = na.exclude, degree = 1)
ozone
head(residuals(ozone))
head(predict(ozone))
head(fitted(loess(Ozone ~ Temp, airquality)))
loess.smooth(cars$speed, cars$dist, evaluation = 4)
lowess(cars, f = 0.2, delta = 3)$y[c(1, 20, 50)]
lowess(c(1, 1, 1, 2, 2, 9), c(3, 4, 8, 1, 2, 5), f = 0.3)$y
lowess(1:10, 2 * (1:10))$y
anova(loess(dist ~ speed, cars, span = 0.5), fit)
predict(fit, data.frame(speed = c(10, 20)))
