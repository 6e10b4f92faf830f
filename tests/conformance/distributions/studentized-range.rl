# Critical values and adjusted p-values for Tukey's intervals.
# R stops its search early, which leaves noise in the seventh digit of a quantile.
round(outer(c(12, 16, 20, 27, 45, 65, 147, 1000, Inf), c(2:6, 10), \(df, k) qtukey(0.95, k, df)), 4)
round(c(qtukey(c(0.9, 0.99), 4, 30), qtukey(0.95, 3, 20, nranges = 2)), 4)
round(ptukey(c(0, 0.5, 2, 3.5, 5, 7), 3, 27, lower.tail = FALSE), 7)
round(ptukey(c(1, 4, 6), 6, 65, lower.tail = FALSE), 7)
