# Kernels, bandwidth rules and weights.
x <- faithful$eruptions
density(x)
density(airquality$Ozone, bw = "SJ", adjust = 2, na.rm = TRUE)
density(cars$dist * 1000, bw = 12345.6, n = 8)$y
print(density(cars$dist * 1000, bw = 12345.6), digits = 3)
sapply(c("epan", "rect", "tri", "biw", "cos", "opt"), function(k) density(x, kernel = k, from = 2, to = 4, n = 3)$y)
density(1:4, bw = 1, weights = 1:4 / 10, n = 5, cut = 1)[c("x", "y", "n")]
c(bw.nrd0(x), bw.nrd(x), bw.ucv(x), bw.bcv(x), bw.SJ(x), bw.SJ(x, method = "dpi"))
c(bw.nrd0(c(2, 2, 2)), bw.nrd0(c(1, 1, 1, 1, 5)), bw.SJ(cars$dist))
MASS::kde2d(faithful$eruptions, faithful$waiting, n = 3)
