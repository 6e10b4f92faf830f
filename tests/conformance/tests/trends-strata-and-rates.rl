mantelhaen.test(UCBAdmissions)
mantelhaen.test(UCBAdmissions, alternative = "less", correct = FALSE)
mantelhaen.test(HairEyeColor)
prop.trend.test(c(15, 9, 5), c(30, 31, 28))
poisson.test(10, 2, 3)
poisson.test(2, 2, 3)$p.value
poisson.test(c(11, 23), c(800, 3011))
power.anova.test(groups = 3, n = 5, between.var = 1, within.var = 3)
round(power.anova.test(groups = 4, between.var = 1, within.var = 3, power = 0.8)$n, 2)
