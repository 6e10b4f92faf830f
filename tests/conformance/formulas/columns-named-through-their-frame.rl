# The dot leaves out every column that the response names, also after $.
d <- mtcars[c("mpg", "wt", "hp", "am")]
fit <- lm(d$mpg ~ ., data = d)
coef(fit)
step(fit, trace = 0)$call
coef(lm(log(d$mpg) ~ . - hp, d))
coef(glm(d$am ~ ., binomial, d[c("am", "wt")]))

# New data may restate the values that the formula finds outside it.
fit <- lm(d$mpg ~ d$wt)
head(predict(fit, d, interval = "confidence"), 2)
head(predict(fit, data.frame(d$wt)), 2)
x <- d$wt
fit <- lm(d$mpg ~ x)
head(predict(fit, d), 2)
predict(fit, data.frame(x <- c(2, 3)))
squared <- d$wt^2
head(predict(lm(mpg ~ wt + squared, d), d), 2)

# data and na.rm, where they say only what is so anyway.
cor.test(d$mpg, d$wt, data = d, na.rm = TRUE)$p.value
t.test(airquality$Ozone, na.rm = TRUE)$estimate
t.test(d[d$am == 0, "mpg", drop = FALSE], d[d$am == 1, "mpg", drop = FALSE])$p.value
step(lm(mpg ~ 1, d), ~ wt + hp, data = d, trace = 0)$call

# A product or a nesting with no term on its left has no terms.
for (f in c(y ~ 1 / x, y ~ z + 1 / x, y ~ 1 * x, y ~ x * 1, y ~ x / 1)) print(labels(terms(f)))
