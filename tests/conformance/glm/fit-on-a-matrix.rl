x <- model.matrix(~ wt, mtcars)
fit <- glm.fit(x, mtcars$am, family = binomial())
fit[c("coefficients", "deviance", "aic", "null.deviance", "iter", "df.residual", "df.null")]
head(fit$fitted.values, 3)
rates <- glm.fit(mtcars$wt, mtcars$carb, mtcars$gear, offset = mtcars$am, family = poisson())
unlist(rates[c("coefficients", "deviance", "null.deviance", "df.null")])
glm.fit(cbind(1, 1:3), cbind(c(1, 4, 6), c(7, 5, 2)), family = binomial("probit"))$weights
