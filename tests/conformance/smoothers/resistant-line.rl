z <- line(cars$speed, cars$dist)
z
coef(line(cars, iter = 4))
head(residuals(z)); head(fitted(z))
coef(line(c(1:9, NA), c(2, 1, 5, 4, 8, 30, 7, 9, 12, 3)))
plot(cars); abline(z)
