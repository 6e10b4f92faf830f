# Diagnostics of a fit
par(mfrow = c(2, 2), mar = c(4.1, 4.1, 2.1, 2.1))
plot(lm(mpg ~ wt + hp, data = mtcars))
