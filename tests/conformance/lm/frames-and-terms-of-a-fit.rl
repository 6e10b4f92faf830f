fit <- lm(mpg ~ wt + factor(cyl), mtcars, subset = cyl > 4, weights = hp)
model.frame(fit, data = mtcars[1:4, ])
dim(model.frame(fit, subset = 1:2))
dim(model.frame(update(fit, model = FALSE)))
dim(model.frame(lm(Ozone ~ Wind, airquality), na.action = na.pass))

# Part of the terms keeps the fit's basis, and the order that was asked for.
curved <- terms(lm(mpg ~ poly(wt, 2) + hp, mtcars))
model.matrix(drop.terms(curved, 2), mtcars[1:3, ])[, -1]
model.matrix(curved[1], mtcars[1:3, ])[, -1]
labels(delete.response(terms(y ~ a:b + c, keep.order = TRUE)))

# A single number taken from the data is no predictor.
d <- cars
predict(lm(dist ~ I(speed / nrow(d)), d), data.frame(speed = 10))
predict(lm(dist ~ I(speed - d$speed[1]) + offset(speed / dim(d)[1]), d), data.frame(speed = 10))
