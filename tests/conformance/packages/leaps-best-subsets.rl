# Exhaustive, forward and backward searches, with their criteria and coefficients.
library(leaps)
data(Boston, package = "MASS")
best <- regsubsets(medv ~ ., Boston, nvmax = 13)
summary(best)
summary(best)[c("rsq", "adjr2", "cp", "bic")]
coef(best, 3:4)
summary(regsubsets(medv ~ ., Boston, method = "forward"))$outmat
summary(regsubsets(medv ~ ., Boston, method = "backward"))$outmat
summary(regsubsets(mpg ~ ., mtcars, nbest = 3, nvmax = 4))$which
leaps(mtcars[2:4], mtcars$mpg, nbest = 2)
summary(regsubsets(Sepal.Length ~ ., iris))$cp[5] == 6
