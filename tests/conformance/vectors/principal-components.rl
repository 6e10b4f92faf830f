p <- prcomp(USArrests, scale = TRUE)
p
summary(p)
head(p$x, 2)
predict(p, USArrests[1:2, 4:1])
summary(prcomp(USArrests, rank. = 2))
prcomp(mtcars[1:4], scale = TRUE)$rotation
prcomp(iris[1:4])
