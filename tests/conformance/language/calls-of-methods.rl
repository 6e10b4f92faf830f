f <- function(x, ...) UseMethod("f")
f.default <- function(x, ...) c(sys.call(), match.call())
f.a <- function(x, ...) NextMethod()
f(1)
f(structure(1, class = "a"))
as.data.frame.matrix(xtabs(~ cyl + am, mtcars))
mat.or.vec(2, 2)
height <- 170
ls.str(pattern = "height")
