# Known variances, aliased terms, limits on the search, and what is kept along the way.
f <- lm(mpg ~ wt + hp + factor(cyl), mtcars)
drop1(f, scale = 6, test = "Chisq")
add1(f, ~ . + qsec, scale = 6, test = "F")
add1(f, c("qsec", "wt:hp"), test = "Chisq")
drop1(f, "wt", k = 3)
extractAIC(f, scale = 6)
step(f, scale = 6, scope = ~ . + qsec)$anova
d <- transform(mtcars, z = 2 * wt)
step(lm(mpg ~ wt + z + hp + drat, d))$anova
drop1(lm(mpg ~ wt + z + hp, d), test = "F")
add1(lm(mpg ~ wt, d), ~ . + z + hp, test = "F")
s <- step(lm(mpg ~ wt, d), ~ wt + z + hp)
s <- step(lm(mpg ~ wt, d), direction = "forward")
step(lm(qsec ~ drat, d))
step(lm(mpg ~ wt + drat + gear, d), steps = 1)$anova
step(lm(mpg ~ wt + drat + gear, d), keep = function(m, a) list(a = a, n = length(coef(m))), trace = 0)$keep
s <- step(lm(mpg ~ wt + drat, d, weights = cyl, subset = hp > 60), ~ . + hp + factor(am), test = "F")
summary(s)$call
s <- step(lm(mpg ~ wt + drat, d), scope = list(lower = ~ drat))
step(lm(mpg ~ 1, d), scope = list(upper = lm(mpg ~ wt + hp + offset(am), d)), trace = 0)
step(lm(mpg ~ ., mtcars[c(1, 3, 6)]), trace = 0)
add1(lm(Ozone ~ Wind, airquality), ~ . + Solar.R + Day)
tryCatch(step(lm(Temp ~ Wind + Solar.R + Day, airquality), k = 30, trace = 0), error = conditionMessage)
tryCatch(drop1(f, ~ qsec), error = conditionMessage)
drop1(lm(mpg ~ 1, d))
drop1(lm(mpg ~ 0 + wt, d))
drop.scope(y ~ a * b + c, ~ c)
add.scope(~ a + b, ~ (a + b + c)^2)
