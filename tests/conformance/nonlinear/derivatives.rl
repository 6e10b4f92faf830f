# Symbolic derivatives.
for (e in expression(a * exp(-b * x), x^n, sqrt(1 - x^2), log(x) / x, 2^x, cos(2 * x))) print(D(e, "x"))
deriv(~ a * x^b + c, c("a", "b", "c"), function(a, b, x, c = 0) NULL)(1, 1.5, 2:3)
for (e in expression(asin(2 * x), acos(2 * x), gamma(2 * x), digamma(2 * x))) print(D(e, "x"))
