# Tests, tables and generalized fits as tibbles.
library(broom); library(car); library(lmtest)
show <- function(x) print(head(as.data.frame(x), 3), digits = 5)
f <- lm(mpg ~ wt + hp, mtcars); f0 <- lm(mpg ~ wt, mtcars)
g <- glm(carb ~ wt + hp, poisson, mtcars); g0 <- update(g, . ~ wt)
a <- aov(breaks ~ wool + tension, warpbreaks)
for (x in list(anova(f0, f), anova(g), anova(g0, g), Anova(f), Anova(g), drop1(f, test = "F"), lrtest(f0, f), waldtest(f0, f),
  linearHypothesis(f, c("wt = 1", "hp = 0.01")), leveneTest(breaks ~ wool, warpbreaks), a, TukeyHSD(a), summary(f),
  lm(cbind(mpg, hp) ~ wt, mtcars), t.test(cars$dist), t.test(cars$dist, cars$speed, var.equal = TRUE),
  var.test(mtcars$wt, mtcars$drat), chisq.test(c(3, 9, 8)), bptest(f), resettest(f), dwtest(f),
  prop.test(c(5, 9), c(20, 20)), oneway.test(breaks ~ wool, warpbreaks))) show(tidy(x))
for (x in list(coeftest(f), lm(mpg ~ wt + I(2 * wt), mtcars), summary(f))) show(tidy(x, conf.int = TRUE))
show(tidy(g, conf.int = TRUE, exponentiate = TRUE))
for (x in list(lm(mpg ~ 1, mtcars), a, summary(f), g)) show(glance(x))
glance(f)$statistic
show(augment(f, se_fit = TRUE, interval = "confidence"))
show(augment(f, mtcars[1:7]))
show(augment(f, newdata = mtcars[1:2, c(1, 4, 6)], se_fit = TRUE))
show(augment(lm(dist ~ speed, cars, weights = speed)))
show(augment(lm(Ozone ~ Wind, airquality)))
show(augment(lm(Ozone ~ Wind, airquality, na.action = na.exclude), airquality)[4:6, -(2:6)])
show(augment(lm(log(dist) ~ speed, cars), newdata = cars))
show(augment(g, type.predict = "response", se_fit = TRUE, type.residuals = "pearson"))
show(augment(g, newdata = mtcars[1:2, c(4, 6, 11)]))
augment(f0)
