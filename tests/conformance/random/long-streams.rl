# A long run reaches every branch of a rejection method; the last uniform shows where it left off.
run <- function(draws) {
  set.seed(11)
  x <- draws
  cat(format(c(x[1], x[length(x)], mean(x), runif(1)), digits = 9), "\n")
}
n <- 20000
for (shape in c(0.05, 0.5, 1, 2.5, 5, 40)) run(rgamma(n, shape, rate = 2))
for (mean in c(0.1, 9.9, 10, 45, 3000)) run(rpois(n, mean))
for (size in c(1, 20, 100, 500, 10000)) run(rbinom(n, size, 0.7))
for (df in c(1, 3, 30, Inf)) run(rt(n, df))
for (a in c(0.3, 1, 4)) for (b in c(0.5, 3)) run(rbeta(n, a, b))
run(rexp(n)); run(rf(n, 3, 10)); run(rlnorm(n)); run(rlogis(n)); run(rweibull(n, 2)); run(rcauchy(n))
n <- 600
run(rgamma(n, c(0.3, 1, 7), scale = 1:2)); run(rpois(n, c(0, 2, 50))); run(rpois(n, 1:9))
run(rbinom(n, 1, 1:9 / 10)); run(rbinom(n, c(5, 0, 900), c(0.2, 0.6, 1, 0.4))); run(rbinom(n, 4:5, 0.3))
run(rgeom(n, c(0.2, 0.01))); run(rnbinom(n, 3, 0.2)); run(rnbinom(n, 0.5, mu = 1:20))
run(rhyper(n, 10, 7, 8)); run(rhyper(n, 200, 100, 260)); run(rsignrank(n, 10)); run(rwilcox(n, 4, 6))
run(rchisq(n, 3, ncp = 2)); run(rt(n, 5, ncp = 1)); run(rf(n, 3, 7, ncp = 2)); run(rbeta(n, 2, 3, ncp = 4))
run(runif(n, 1, 1:2)); run(rnorm(n, 1:3, 0:1)); run(rbeta(n, c(0, 1, 3), c(0, 2)))
set.seed(3); rmultinom(3, 100, c(a = 1, b = 0, c = 5, d = 2))
suppressWarnings(list(rnorm(2, NA), rpois(1, -1), rbinom(1, 2.5, 0.5), runif(1, 2, 1), rnorm(1, numeric())))
length(runif(c(5, 5, 5))); typeof(rpois(1, 1e10)); tryCatch(rnorm(-1), error = conditionMessage)
