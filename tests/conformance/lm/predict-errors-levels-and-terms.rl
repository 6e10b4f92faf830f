# Predictions with standard errors, factor values, missing inputs and unknown levels.
fit <- lm(Sepal.Length ~ Petal.Length + Species, iris)
new <- data.frame(Petal.Length = c(1.4, 5.1, NA), Species = c("setosa", "virginica", "setosa"),
                  row.names = c("small", "large", "unknown"))
predict(fit, new)
predict(fit, new[1:2, ], se.fit = TRUE)
predict(fit, new, interval = "prediction", level = 0.9)
head(predict(fit, interval = "conf"), 3)
predict(fit, new[1:2, ], type = "terms")
fit$xlevels
why <- function(e) conditionMessage(e)
tryCatch(predict(fit, data.frame(Petal.Length = 4, Species = "hybrid")), error = why)
tryCatch(predict(fit, data.frame(Species = "setosa")), error = why)
