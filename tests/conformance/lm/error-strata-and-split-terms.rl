fit <- aov(yield ~ N * P + Error(block), npk)
fit
summary(fit)
coef(fit)
summary(aov(yield ~ N * P * K + Error(block), npk))
summary(aov(yield ~ N + Error(block), npk, subset = -1))
d <- expand.grid(s = factor(1:4), a = gl(2, 1), b = gl(2, 1))
set.seed(1)
d$y <- rnorm(16)
summary(aov(y ~ a * b + Error(s / (a * b)), d))
summary(aov(breaks ~ wool * tension, warpbreaks), split = list(tension = list(M = 1, H = 2)))
predict(lm(dist ~ speed, cars), data.frame(speed = 10), se.fit = TRUE)$se.fit
predict(glm(am ~ wt, binomial, mtcars), data.frame(wt = 3), se.fit = TRUE)$se.fit
replications(breaks ~ wool * tension, warpbreaks)
replications(breaks ~ wool * tension, warpbreaks[-1, ])
ls.print(lsfit(as.matrix(stackloss[1:3]), stackloss$stack.loss))
