# One design, several responses.
m <- lm(cbind(mpg, q = qsec) ~ wt + factor(am), mtcars)
m
summary(m)
vcov(m)
confint(m)
sigma(m)
deviance(m)
estVar(m)
for (test in c("Pillai", "Wilks", "Hotelling-Lawley", "Roy")) print(anova(m, test = test))
anova(m, update(m, . ~ wt), test = "Hotelling")
anova(update(m, . ~ 1), m)
predict(m, data.frame(wt = 3, am = 1))
head(resid(m), 2)
head(fitted(m), 2)
head(cooks.distance(m), 2)
head(rstandard(m), 2)
coef(summary(m))
unnamed <- lm(cbind(log(Ozone), sqrt(Temp)) ~ Wind, airquality, weights = Day, na.action = na.exclude)
coef(unnamed)
head(residuals(unnamed))
summary(unnamed)[[1]]$call
summary(aov(cbind(log(mpg), sqrt(hp)) ~ wt, mtcars))
v <- manova(cbind(mpg, qsec, hp) ~ wt + factor(gear), mtcars)
v
for (test in c("Pillai", "Wilks", "Hotelling-Lawley", "Roy")) print(summary(v, test = test))
summary(v, intercept = TRUE)$stats
summary(v)$SS$Residuals
summary.aov(v)
