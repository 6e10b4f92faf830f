# Fits on a bare matrix; aliased columns; coefficients by level.
X <- cbind(1, a = 1:5, b = 2 * (1:5), c = c(2, 1, 5, 3, 3))
y <- c(1, 3, 2, 6, 9)
fit <- lm.fit(X, y)
names(fit)
fit[c("coefficients", "residuals", "effects", "rank", "fitted.values", "df.residual")]
fit$qr$pivot
qr.coef(lm.fit(X[, -3], y)$qr, y)
lm.wfit(unname(X[, -3]), y, c(1, 2, 0, 4, 1))[-8]
coef(lm.fit(X[, -3], cbind(y, z = y^2), offset = 1:5))
.lm.fit(X, y)[c("coefficients", "pivot", "pivoted", "rank")]
lsfit(1:5, y)[1:3]
lsfit(X[, c(2, 4)], c(y[-5], NA), wt = 1:5)[1:4]
tryCatch(lm.fit(1:5, y), error = conditionMessage)
d <- transform(mtcars, z = 2 * wt + hp / 3, v = 1 - am)
alias(lm(mpg ~ wt + hp + z, d))
alias(lm(mpg ~ wt + am + v + I(wt + 10), d))
alias(lm(mpg ~ wt, d))
dummy.coef(lm(breaks ~ wool * tension, warpbreaks))
dummy.coef(lm(mpg ~ wt * factor(cyl), d, contrasts = list("factor(cyl)" = "contr.sum")))
kappa(lm(dist ~ speed, cars))
kappa(lm(dist ~ speed, cars), exact = TRUE)
set.seed(3)
small <- lm(dist ~ speed, cars[1:4, ], weights = 1:4)
simulate(small, 2, seed = 1)
simulate(small)
set.seed(3); invisible(runif(2)); invisible(simulate(small, seed = 2)); sum(runif(5000))
dummy.coef(lm(mpg ~ wt + I(2 * wt), mtcars))
