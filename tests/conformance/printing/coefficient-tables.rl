# printCoefmat, tables of class anova and symnum.
m <- cbind(Estimate = c(a = 1.234, b = NA, c = 100.5, d = NaN), SE = c(0.1, NA, 20, NaN),
           t = c(12.34, NA, 5, NaN), "Pr(>|t|)" = c(1e-20, NA, 0.07, NaN))
printCoefmat(m); printCoefmat(m, na.print = "-", digits = 3, signif.legend = FALSE)
printCoefmat(m, signif.stars = FALSE); printCoefmat(m[, 1:3]); printCoefmat(m[, 1:2])
printCoefmat(m, eps.Pvalue = 0.001); printCoefmat(m, has.Pvalue = FALSE)
printCoefmat(m, cs.ind = 1, tst.ind = 2:3, dig.tst = 1); printCoefmat(m, P.values = FALSE)
printCoefmat(m[, c(1, 2, 4)], tst.ind = integer(0), has.Pvalue = TRUE)
printCoefmat(as.data.frame(m[c(1, 3), ]))
a <- data.frame(Df = c(1L, 30L), "Sum Sq" = c(847.725, 278.322), "Mean Sq" = c(847.725, 9.2774),
                "F value" = c(91.3753, NA), "Pr(>F)" = c(1.294e-10, NA),
                row.names = c("wt", "Residuals"), check.names = FALSE)
a <- structure(a, heading = c("Analysis of Variance Table\n", "Response: mpg"), class = c("anova", "data.frame"))
a; print(a, digits = 3, signif.stars = FALSE)
symnum(c(TRUE, FALSE, NA)); symnum(c(a = 0.5, b = NA), na = FALSE); symnum(matrix(c(TRUE, FALSE), 2, 2))
symnum(c(0.01, NA, 0.5, 1, 0), cutpoints = c(0, 0.05, 0.2, 1), symbols = c("*", ".", " "), show.max = TRUE, show.min = TRUE)
symnum(cor(attitude), abbr.colnames = NULL); symnum(cor(mtcars[1:4]), diag.lower.tri = FALSE, abbr.colnames = FALSE)
for (width in c(61, 40)) {
  options(width = width)
  printCoefmat(m[1, , drop = FALSE])
}
