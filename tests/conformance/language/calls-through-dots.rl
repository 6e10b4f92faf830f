# A matched call numbers the code that ... passed on, and keeps the constants.
inner <- function(...) match.call()
outer <- function(...) inner(first, ...)
outer(a + b, 2, n = z)
lapply(list(mpg ~ wt), lm, data = mtcars)
logistic <- function(formula, ...) glm(formula, data = mtcars, ...)
logistic(am ~ wt, family = binomial, x = TRUE)$call

# Such a call can be made again where the dots are in reach.
chosen <- function(...) update(lm(mpg ~ wt + drat, ...), . ~ . - drat)
chosen(data = mtcars)
framed <- function(formula, data) {
  call <- match.call()
  call[[1]] <- quote(model.frame)
  dim(eval(call, parent.frame()))
}
(function(...) framed(...))(mpg ~ wt, mtcars)
