# Highly collinear predictors and a squared calendar year still give accurate fits.
fit <- lm(Employed ~ ., data = longley)
summary(fit)
signif(coef(fit), 7)
trend <- lm(GNP ~ Year + I(Year^2), longley)
signif(coef(trend), 5)
round(predict(trend, data.frame(Year = 1963)), 3)
summary(lm(pressure ~ poly(temperature, 4, raw = TRUE), pressure))
