# Rows take their names from the response, made unique once incomplete rows are gone.
y <- c(a = NA, a = 1, a = 3, b = 2, a = 7)
x <- c(1, 1, 1, 2, 2)
resid(lm(y ~ x))
model.frame(y ~ x)
resid(lm(y[-1] ~ x[-1], na.action = na.fail))
