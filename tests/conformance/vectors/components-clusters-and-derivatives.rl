pc <- princomp(USArrests, cor = TRUE)
pc
summary(pc, loadings = TRUE)
loadings(pc)
predict(pc, USArrests[1:2, ])
cancor(iris[1:2], iris[3:4])$cor
tree <- hclust(dist(USArrests[1:8, ]), "average")
tree
tree$merge
tree$order
cutree(tree, 2:3)
cutree(tree, h = 60)
hclust(dist(USArrests[1:5, ]), "ward.D")$height
as.dist(round(cor(mtcars[1:3]), 2))
for (e in expression(a * exp(-b * x), x^n, sqrt(1 - x^2), log(x) / x, 2^x, cos(2 * x))) print(D(e, "x"))
misfit <- function(b) sum((cars$dist - b[1] - b[2] * cars$speed)^2)
round(nlm(misfit, c(0, 0))$estimate, 2)
round(nlminb(c(a = 0, b = 0), misfit, lower = 0)$par, 3)
signif(coef(nls(rate ~ SSmicmen(conc, Vm, K), Puromycin)), 4)
signif(coef(nls(circumference ~ SSlogis(age, Asym, xmid, scal), Orange)), 4)
signif(coef(nls(density ~ SSfpl(log(conc), A, B, xmid, scal), DNase)), 4)
signif(coef(nls(height ~ SSasymp(age, Asym, R0, lrc), Loblolly)), 4)
signif(coef(nls(density ~ SSgompertz(log(conc), Asym, b2, b3), DNase)), 4)
deriv(~ a * x^b + c, c("a", "b", "c"), function(a, b, x, c = 0) NULL)(1, 1.5, 2:3)
MASS::kde2d(faithful$eruptions, faithful$waiting, n = 3)
for (e in expression(asin(2 * x), acos(2 * x), gamma(2 * x), digamma(2 * x))) print(D(e, "x"))
