# Only Pair() makes two columns paired.
t.test(cbind(mpg, qsec) ~ 1, mtcars)$parameter
t.test(Pair(mpg, qsec) ~ 1, mtcars)$parameter
pairwise.prop.test(c(a = 10, b = NA, c = 30, d = 5), rep(50, 4))$p.value
