fit <- lm(dist ~ speed, cars)
sprintf("%.2f", anova(fit)[1, 2:4])
sprintf("%s = %8.3e", names(cars), lapply(cars, mean))
str(logLik(fit))
