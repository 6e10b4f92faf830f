# What dput and deparse write, and where they break lines.
dput(c(a = 1, `b c` = NA)); dput(c(1L, NA)); dput(c(NA_real_, NA)); dput(c(NA, NaN, -Inf))
dput(3:1); dput(c(a = 1L, b = 2L)); dput(character(0)); dput(c("a\n", NA)); dput(1e5); dput(1 / 3)
dput(0.1, control = "digits17"); dput(0.1, control = "hexNumeric"); dput(c(a = 1L), control = NULL)
dput(list(quote(x), y ~ x), control = "all")
dput(factor(c("b", "a"))); dput(matrix(1:4, 2, dimnames = list(c("a", "b"), NULL)))
dput(data.frame(x = c(1.5, 2), g = c("u", "v")))
dput(mtcars$mpg); dput(as.list(1:30))
deparse(letters, width.cutoff = 20, nlines = 2); deparse(quote(`a b`)); deparse1(quote({ a; b }))
deparse(quote(lm(formula = response ~ first + second + third, data = d)), 20)
call("*", quote(a + b), quote(-c)); call("-", 1, quote(2 - 3)); call("$", quote(a + b), quote(c))
function(x, ...) {
  if (a) b else if (c) { d } else e
  for (i in x) { while (TRUE) break }
  y <- c(if (a) 1 else 2, \(z) z)
  switch(x, a = , b = { 1 })
}
