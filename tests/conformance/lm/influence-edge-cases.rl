# Influence with weights, excluded rows, an aliased column and a row of leverage 1.
d <- data.frame(y = c(1, 3, 2, NA, 7, 4, 9, 5), x = c(1:7, 9), g = c(0, 0, 0, 0, 0, 0, 0, 1), w = c(1, 2, 0, 1, 3, 1, 2, 1))
d$z <- 2 * d$x
excluded <- lm(y ~ x + z + g, d[-3, ], weights = w, na.action = na.exclude)
weightless <- lm(y ~ x + z, d, weights = w)
for (fit in list(excluded, weightless)) {
  print(lm.influence(fit))
  for (measure in list(hatvalues, rstandard, rstudent, cooks.distance, dffits, dfbetas, covratio)) print(unname(measure(fit)))
}
rstandard(excluded, type = "predictive")
influence(weightless, do.coef = FALSE)$coefficients
influence.measures(lm(y ~ x, d, na.action = na.exclude))
summary(influence.measures(lm(mpg ~ wt + factor(cyl), mtcars)))
summary(influence.measures(lm(rep(1:2, 4) ~ 1)))
hat(c(1, 2, 3, 10))
hat(model.matrix(weightless), intercept = FALSE)
hat(qr(cbind(1, 1:4)))
