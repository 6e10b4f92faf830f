pdf(NULL)
b <- boxplot(len ~ supp * dose, data = ToothGrowth)
b
boxplot(rivers, range = 3, plot = FALSE)$out
boxplot(precip)$out
boxplot(list(a = 1:3, b = NA), plot = FALSE)$stats
boxplot.stats(c(1:9, 50))
print(barplot(matrix(1:6, 2), beside = TRUE))
print(barplot(matrix(1:6, 2), width = 1:3, space = 0.5))
print(barplot(c(a = 1, b = 2)))
par("usr")
qqnorm(c(a = 1, b = 3, c = NA, d = 2), plot.it = FALSE)$x
print(qqplot(1:9, c(2, 4, 9)))
print(curve(x^2, 1, 3, n = 3))
print(curve(sqrt, n = 3, add = TRUE)$x)
round(persp(outer(1:3, 1:4), theta = 30, phi = 20, expand = 0.5), 4)
extendrange(1:11, f = 0.1)
dev.off()
n2mfrow(5)
sort(chull(trees$Girth, trees$Volume))
