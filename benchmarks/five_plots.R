#' ---
#' title: Fuel use and weight
#' output: html_document
#' ---
#'
#' Sixty lines and five plots, for timing `rlite render` beside `rmarkdown::render`.
#'
#' # The data

head(mtcars)
summary(mtcars[c("mpg", "wt", "hp")])
round(cor(mtcars[c("mpg", "wt", "hp", "disp")]), 2)
hist(mtcars$mpg, xlab = "Miles per gallon", main = "")
boxplot(mpg ~ cyl, mtcars, xlab = "Cylinders", ylab = "Miles per gallon")

#' # One predictor
#'
#' The model is $y = \beta_0 + \beta_1 x + \varepsilon$.

cor.test(mtcars$wt, mtcars$mpg)
fit <- lm(mpg ~ wt, data = mtcars)
summary(fit)
confint(fit)
anova(fit)

grid <- data.frame(wt = seq(1.6, 5.4, by = 0.1))
band <- predict(fit, grid, interval = "prediction")
plot(mpg ~ wt, mtcars, pch = 19, xlab = "Weight (1,000 lb)", ylab = "Miles per gallon")
abline(fit, col = "steelblue", lwd = 2)
lines(grid$wt, band[, "lwr"], lty = 2)
lines(grid$wt, band[, "upr"], lty = 2)
legend("topright", c("Line", "95% prediction"), lty = 1:2, col = c("steelblue", "black"))

#' The slope is `r round(coef(fit)[[2]], 2)`.
#'
#' # Residuals

plot(fitted(fit), resid(fit), xlab = "Fitted", ylab = "Residual")
abline(h = 0, lty = 2)
lines(lowess(fitted(fit), resid(fit)), col = "red")

qqnorm(resid(fit))
qqline(resid(fit))
shapiro.test(resid(fit))

#' # More predictors

wider <- lm(mpg ~ wt + hp + factor(cyl), data = mtcars)
summary(wider)
anova(fit, wider)
AIC(fit, wider)

new <- data.frame(wt = c(2, 3, 4), hp = c(90, 120, 200), cyl = c(4, 6, 8))
predict(wider, new, interval = "confidence")
knitr::kable(coef(summary(wider)), digits = 3, caption = "Coefficients")

#' The share of variation that is explained rises from
#' `r round(summary(fit)$r.squared, 2)` to `r round(summary(wider)$r.squared, 2)`.

tapply(resid(wider), mtcars$cyl, sd)
