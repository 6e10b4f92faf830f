X <- cbind(1, wt = mtcars$wt, mtcars$hp)
confint(lm(mtcars$mpg ~ X - 1))
