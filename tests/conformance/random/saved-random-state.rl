set.seed(1)
head(.Random.seed, 3)
x <- rnorm(5000)
saved <- .Random.seed
saved[c(2, 3, 626)]
runif(2)
.Random.seed <- saved
runif(2)
assign(".Random.seed", saved, envir = globalenv())
sample(10)
arima.sim(list(ar = 0.7), 5)
arima.sim(list(ar = c(0.5, -0.3), ma = 0.4), 5, sd = 2)
arima.sim(list(order = c(1, 1, 0), ar = 0.2), 4)
