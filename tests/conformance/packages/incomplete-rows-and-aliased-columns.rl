library(MASS); library(car); library(lmtest); library(sandwich); library(broom)

# A smaller model is fitted to the rows of the larger one.
fit <- lm(Temp ~ Wind + Ozone, airquality)
waldtest(fit, "Ozone", vcov = vcovHC)
lrtest(fit, "Ozone", "Wind")
lrtest(glm(Temp > 80 ~ Ozone, binomial, airquality, na.action = na.exclude))
waldtest(lm(mpg ~ 0 + wt + hp, mtcars))

padded <- lm(Ozone ~ Wind, airquality, na.action = na.exclude)
outlierTest(padded, labels = paste(airquality$Month, airquality$Day))
set.seed(1)
is.na(predict(lqs(Ozone ~ Wind, airquality, na.action = na.exclude))[1:7])

# Series meet at their common times.
grangertest(window(mdeaths, end = 1979), window(fdeaths, start = 1975))
grangertest(mdeaths, lag(fdeaths, -2), order = 2)

aliased <- lm(mpg ~ wt + I(2 * wt) + qsec + drat + log(disp) + log(hp) + factor(am), data = mtcars)
S(aliased, vcov. = hccm)
Confint(aliased)
Confint(aliased, vcov. = hccm)
S(glm(carb ~ wt + I(2 * wt), quasipoisson, mtcars), brief = TRUE)
S(glm(breaks ~ tension, poisson, warpbreaks), brief = TRUE)
S(glm(am ~ wt, binomial, mtcars), brief = TRUE)
set.seed(1)
resampled <- Boot(lm(mpg ~ wt + I(2 * wt) + hp, mtcars), R = 50)
summary(resampled)
curve <- loess(Ozone ~ log(Wind), airquality, subset = Month > 5, na.action = na.exclude)
head(augment(loess(Ozone ~ log(Wind), airquality, subset = Month > 5)), 2)
augment(curve, newdata = airquality[62:63, 1:3])
augment(nls(mpg ~ a + b / wt, mtcars, list(a = 1, b = 1)), newdata = mtcars[1:2, c(1, 6)])

line <- lm(dist ~ speed, cars)
boxcox(line, data = cars[1:20, ], lambda = 0:1, plotit = FALSE)$y
leveneTest(lm(len ~ supp, ToothGrowth, weights = dose))
dwt(resid(line))
bgtest(rlm(dist ~ speed, cars))
meat(lm(mpg ~ wt + factor(cyl), mtcars))
by_name <- boot::boot(1:4, function(x, i) mean(x[i]), 2, strata = factor(c("a", "a", "b", "b")))
by_name$strata

options(digits = 3)
S(line, brief = TRUE)
