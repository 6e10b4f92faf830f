# The bootstrap and cross-validation follow R's random stream.
library(boot)
set.seed(1)
b <- boot(cars, function(d, i) coef(lm(dist ~ speed, d[i, ])), R = 200)
b
boot.ci(b, index = 2, type = c("norm", "basic", "perc", "bca"))
boot.ci(b, conf = c(0.9, 0.99), type = "perc")
cv.glm(cars, glm(dist ~ speed, data = cars), K = 7)$delta
cv.glm(mtcars, glm(am ~ wt, binomial, mtcars), function(y, p) mean(abs(y - p) > 0.5))$delta
