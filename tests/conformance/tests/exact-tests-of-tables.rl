# Fisher's and McNemar's tests, and other forms of the tests of counts.
tea <- matrix(c(3, 1, 1, 3), 2)
fisher.test(tea)
fisher.test(tea, alternative = "greater", conf.level = 0.9)
fisher.test(matrix(c(2, 10, 15, 3), 2), or = 0.5)
fisher.test(matrix(c(0, 7, 5, 2), 2))
fisher.test(matrix(c(120, 85, 90, 143), 2), conf.int = FALSE)
fisher.test(mtcars$am, mtcars$vs)
fisher.test(mtcars$cyl, mtcars$gear)
fisher.test(matrix(c(1, 2, 1, 0, 3, 3, 6, 1, 10, 10, 14, 9, 6, 7, 12, 11), 4))$p.value
fisher.test(table(mtcars$carb, mtcars$am))$p.value
mcnemar.test(matrix(c(794, 86, 150, 570), 2))
mcnemar.test(mtcars$am, mtcars$vs, correct = FALSE)
mcnemar.test(matrix(c(20, 3, 1, 10, 30, 5, 5, 15, 40), 3))
unclass(chisq.test(table(mtcars$cyl)))
chisq.test(data.frame(a = c(20, 15), b = c(11, 30)))$stdres
chisq.test(c(20, 31, 9), p = c(2, 3, 1), rescale.p = TRUE)
prop.test(table(mtcars$am, mtcars$vs), alternative = "greater")
prop.test(table(mtcars$am))
prop.test(c(11, 22), c(90, 90), p = c(0.1, 0.2))
prop.test(0, 25, alternative = "less")
prop.test(5, 10)
binom.test(682, 925, 0.75)
binom.test(9, 9, 0.7)$p.value
set.seed(4)
chisq.test(table(mtcars$carb, mtcars$vs) + 1, simulate.p.value = TRUE, B = 500)
chisq.test(c(3, 9, 4), p = c(0.3, 0.4, 0.3), simulate.p.value = TRUE, B = 300)
fisher.test(mtcars$carb, mtcars$gear, simulate.p.value = TRUE, B = 500)
runif(1)
