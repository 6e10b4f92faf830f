# Aliased columns, excluded rows, no coefficients, a step cut short, and a link of one's own.
air <- transform(airquality, twice = 2 * Wind)
fit <- glm(Ozone ~ Wind + twice + Temp, poisson, air, na.action = na.exclude)
names(fit)
print(summary(fit, correlation = TRUE), show.residuals = TRUE)
head(residuals(fit))
head(predict(fit, type = "response", se.fit = TRUE)$se.fit)
glm(am ~ 0, binomial, mtcars)
bounded <- glm(am ~ wt, binomial("log"), mtcars, start = c(-0.1, -0.3))
bounded$boundary
round(coef(bounded), 2)
loglog <- structure(list(linkfun = function(mu) -log(-log(mu)), linkinv = function(eta) exp(-exp(-eta)),
                         mu.eta = function(eta) exp(-exp(-eta) - eta), valideta = function(eta) TRUE,
                         name = "loglog"), class = "link-glm")
coef(glm(vs ~ mpg, binomial(loglog), mtcars))
summary(glm(dist ~ speed, quasi(power(1/3), "mu"), cars))
AIC(glm(dist ~ speed, inverse.gaussian("log"), cars))
coef(summary(glm(cbind(ncases, ncontrols) ~ alcgp, binomial, esoph, weights = rep(1:2, 44))))
invisible(glm(am ~ wt, binomial, mtcars, trace = TRUE))
head(predict(glm(am ~ wt + hp, binomial, mtcars), type = "terms"), 2)
head(simulate(glm(factor(am) ~ wt, binomial, mtcars), 2, seed = 1))
head(simulate(glm(carb ~ wt, poisson, mtcars), 2, seed = 1))
