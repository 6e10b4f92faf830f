# prcomp and princomp, of tables and of formulas.
p <- prcomp(USArrests, scale = TRUE)
p
summary(p)
head(p$x, 2)
predict(p, USArrests[1:2, 4:1])
summary(prcomp(USArrests, rank. = 2))
prcomp(mtcars[1:4], scale = TRUE)$rotation
prcomp(iris[1:4])
princomp(~ Murder + Assault, USArrests, cor = TRUE)
p <- prcomp(~ Murder + Rape, USArrests, subset = UrbanPop > 50, scale = TRUE)
p$call
p$sdev
prcomp(~ Ozone + Wind, airquality[1:7, ], na.action = na.exclude)$x
princomp(~ Ozone + Wind, airquality[1:7, ], na.action = na.exclude)$scores
tryCatch(prcomp(~ Species + Sepal.Length, iris), error = conditionMessage)
pc <- princomp(USArrests, cor = TRUE)
pc
summary(pc, loadings = TRUE)
loadings(pc)
predict(pc, USArrests[1:2, ])
# The summary keeps the shares of the components that `rank.` leaves out, but does not print them.
s <- summary(prcomp(USArrests, rank. = 2))
s
s$importance
