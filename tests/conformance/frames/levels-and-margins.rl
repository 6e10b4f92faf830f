# Missing values as levels, labels that merge, margins and flat tables.
said <- function(e) tryCatch(e, error = conditionMessage, warning = conditionMessage)
factor(1:3, labels = "L"); factor(1:3, labels = c("a", "b", "a")); factor(c(1, NaN, NA))
factor(c("a", NA), exclude = NULL); factor(1:3, exclude = 2); factor(c(2, 1), levels = c(1, 2, 2), labels = c("x", "y", "y"))
said(factor(1:3, labels = 1:2)); said(factor(1:2, levels = c(1, 1)))
factor(as.Date("2024-03-01") - 0:1); factor(c(a = TRUE, b = FALSE)); factor(character())
ordered(c(2, 1), labels = c("lo", "hi")); as.ordered(factor(1:2)); addNA(factor(c("a", NA)))
x <- factor(1:3); levels(x) <- list(A = 1:2, B = 3); x
levels(x)[2] <- NA; x
levels(x) <- c(levels(x), "new"); x
gl(2, 2, 6, labels = c("u", "v"), ordered = TRUE)
interaction(1:2, c("a", "b"), lex.order = TRUE, sep = "_"); interaction(1:2, c("a", "b"), drop = TRUE)
reorder(c("a", "b", "a"), c(3, 1, 2)); levels(reorder(iris$Species, iris$Sepal.Width, decreasing = TRUE))
relevel(factor(1:3), 3); said(relevel(factor(1:2), 5))
rep(factor(c("a", "b")), 2)
cut(c(1, 1), 2); cut(c(0, 0), 2); cut(1:3, c(-Inf, 2, Inf)); cut(1:3, c(0, 2, Inf))
cut(1:3, c(1, 1.0001, 1.0002, 3), right = FALSE, include.lowest = TRUE)
said(cut(1:3, c(1, 1, 3))); said(cut(1:3, 0:3, labels = 1:2))
table(c(1, NA, NaN)); table(c(1, NA, 2), exclude = NULL); table(c(1, NA, 2), exclude = 2); table(1:2, useNA = "always")
table(a = c(1, NA), b = c(NA, 1), useNA = "ifany"); table(list(1:2, 1:2)); table(1:2, 1:2, dnn = c("u", "v"))
table(cars[1:2, ]); table(character()); table(1:2 > 1, deparse.level = 2); said(table(1:2, 1:3))
as.table(matrix(1:4, 2)); as.table(c(a = 1, b = 2))
tab <- table(cyl = mtcars$cyl, am = mtcars$am)
marginSums(tab, "am"); margin.table(tab); margin.table(Titanic, c(4, 1)); round(proportions(tab, 2), 2); prop.table(c(a = 1, b = 3))
addmargins(table(1:2)); addmargins(tab, 1, mean); addmargins(matrix(1:4, 2))
addmargins(tab, FUN = list(Total = sum)); addmargins(tab, c(1, 2), list(sum, list(Min = min, max)), quiet = TRUE)
ftable(Titanic, row.vars = 1:2); ftable(Titanic, col.vars = c(1, 4)); ftable(mtcars$am, mtcars$vs)
ftable(prop.table(table(mtcars[c("am", "vs")]))); ftable(mtcars[c("am", "vs", "gear")])
head(as.data.frame(ftable(Titanic)), 2)

# A negative margin means all the others.
margin.table(table(a = c(1, 1, 2), b = c(1, 2, 2)), -1)
