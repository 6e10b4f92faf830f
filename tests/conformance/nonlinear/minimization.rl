# optim, nlm and nlminb.
rosen <- function(x) 100*(x[2]-x[1]^2)^2+(1-x[1])^2
fit <- optim(c(-1.2, 1), rosen)
round(fit$par, 5)
fit$counts
fit <- optim(c(a = -1.2, b = 1), rosen, method = 'BFGS', hessian = TRUE)
round(fit$par, 4)
round(fit$hessian, 1)
sse <- function(b) sum((cars$dist - b[1] - b[2] * cars$speed)^2)
unlist(optim(c(0, 0), sse))
round(optim(c(0, 0), sse, method = 'L-BFGS-B', lower = c(-5, 0))$par, 3)
ll <- function(p) sum(dnorm(cars$dist, p[1]+p[2]*cars$speed, exp(p[3]), log = TRUE))
unlist(optim(c(1, 1, 1), ll, control = list(fnscale = -1)))
unlist(optim(c(1, 1, 3), ll, method = "BFGS", control = list(fnscale = -1)))
unlist(optim(c(1, 1, 1), ll, control = list(fnscale = -1, maxit = 50)))
optim(c(a = 1), function(p) (p - 2)^2 + 1, method = "Brent", lower = 0, upper = 5, hessian = TRUE)
likelihood <- function(rate) sum(dexp(precip, rate, log = TRUE))
optim(1, likelihood, method = "Brent", lower = 0, upper = 2, control = list(fnscale = -1, trace = 0))$par
misfit <- function(b) sum((cars$dist - b[1] - b[2] * cars$speed)^2)
round(nlm(misfit, c(0, 0))$estimate, 2)
round(nlminb(c(a = 0, b = 0), misfit, lower = 0)$par, 3)
