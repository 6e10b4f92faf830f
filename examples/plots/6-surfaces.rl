# A fitted surface
fit <- lm(mpg ~ wt * hp, data = mtcars)
wt <- seq(1.5, 5.5, length.out = 21)
hp <- seq(50, 340, length.out = 21)
mpg <- outer(wt, hp, function(wt, hp) cbind(1, wt, hp, wt * hp) %*% coef(fit))

par(mfrow = c(1, 2), mar = c(4.1, 4.1, 1.1, 1.1), pty = "s")
image(wt, hp, mpg)
contour(wt, hp, mpg, add = TRUE)
par(mar = c(1, 1, 1, 1))
persp(wt, hp, mpg, theta = 50, phi = 20, col = "lightblue", shade = 0.4)
