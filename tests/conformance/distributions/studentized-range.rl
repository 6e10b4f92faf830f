# Critical values and adjusted p-values for Tukey's intervals.
outer(c(4, 12, 16, 20, 27, 45, 65, 147, 1000, 30000, Inf), c(2:6, 10), \(df, k) qtukey(0.95, k, df))
c(qtukey(c(0.9, 0.99), 4, 30), qtukey(0.95, 3, 20, nranges = 2))
ptukey(c(0, 0.5, 2, 3.5, 5, 7), 3, 27, lower.tail = FALSE)
signif(ptukey(c(1, 4, 6, 10), 6, 65, lower.tail = FALSE), 3)
TukeyHSD(aov(weight ~ feed, chickwts), conf.level = 0.99)
