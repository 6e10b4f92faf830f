air <- airquality[1:7, ]
simulate(lm(Ozone ~ Wind, air, na.action = na.exclude), 2, seed = 1)
simulate(glm(Ozone ~ Wind, gaussian, air, na.action = na.exclude), seed = 1)
simulate(glm(Ozone ~ Wind, poisson, air, na.action = na.exclude), seed = 1)
m <- transform(mtcars, g = factor(cyl), w = c(0, 0, rep(1:2, 15)))
head(simulate(glm(g ~ qsec, binomial, m, subset = cyl > 4), seed = 1))
head(simulate(lm(mpg ~ wt, m, weights = w), seed = 1), 3)
extractAIC(glm(carb ~ wt, poisson, m, weights = w), k = 3)
add1(glm(Temp ~ Wind, gaussian, airquality), ~ . + Ozone, test = "LRT")
