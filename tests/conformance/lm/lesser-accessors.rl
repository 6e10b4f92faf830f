# A full set of indicator columns, by way of contrasts.arg.
d <- data.frame(g = factor(c("u", "v", "w")))
model.matrix(~ g, d, contrasts.arg = list(g = contrasts(d$g, contrasts = FALSE)))[, ]
coef(lm(breaks ~ tension, warpbreaks, contrasts = list(tension = cbind(slope = -1:1))))
coef(lm(breaks ~ tension, warpbreaks, contrasts = list(tension = -1:1)))
update(y ~ x, NULL ~ .)
labels(terms(y ~ a * b + c)[-1])
formula(terms(y ~ a + b + c)[2:3])
frame <- model.frame(dist ~ speed + offset(speed), cars[3:5, ], weights = 1:3)
model.extract(frame, "response")
model.extract(frame, weights)
model.extract(frame, "offset")
model.extract(frame, "other")
naprint(lm(Ozone ~ Wind, airquality)$na.action)
naprint(NULL)
fit <- glm(am ~ wt, binomial, mtcars)
predict(fit, mtcars[1, ], se.fit = TRUE)$se.fit
predict(fit, mtcars[1, ], type = "response", se.fit = TRUE)$se.fit
summary(ecdf(cars$speed))
pairwise.prop.test(c(a = 10, b = 20, c = 30), c(50, 50, 50), "BH", correct = FALSE)
pairwise.prop.test(HairEyeColor[, 1, ])$p.value
head(sort_by(mtcars[1:3], ~ cyl + mpg, decreasing = TRUE), 3)
sort_by(cars[1:3, 1, drop = FALSE], list(c(2, NA, 1)))
sort_by(c(a = 1, b = 2), 2:1)
list2DF(list(n = 1:2, `a b` = c("x", "y")))
dim(list2DF(nrow = 2))
