#' ---
#' title: Correlation
#' subtitle: What r measures, what it misses, and how to test it
#' toc: true
#' ---
#'
#' ## Look first
#'
#' Each point of a scatterplot is one case. A cloud may tilt up, tilt down or lie level, and $r$
#' puts a number between $-1$ and $1$ on how closely it hugs a tilted line.

#+ fig.width = 8, fig.height = 3
par(mfrow = c(1, 3))
show_cloud <- function(x, y, xlab, ylab) {
  plot(x, y, pch = 19, xlab = xlab, ylab = ylab, main = paste("r =", round(cor(x, y), 2)))
}
show_cloud(cars$speed, cars$dist, "Speed", "Stopping distance")
show_cloud(mtcars$wt, mtcars$mpg, "Weight", "Miles per gallon")
show_cloud(mtcars$drat, mtcars$qsec, "Axle ratio", "Quarter-mile time")
par(mfrow = c(1, 1))

#' ## Working out r
#'
#' Restate each value as so many SDs above or below its mean. Multiply the two within each pair,
#' and average the products:
#'
#' $$r = \frac{1}{n} \sum z_x z_y$$

x <- 1:5
y <- c(2, 3, 1, 6, 6)
working <- data.frame(x, y, z_x = standard_units(x), z_y = standard_units(y))
working$product <- working$z_x * working$z_y
round(working, 3)
mean(working$product)

#' These SDs divide by $n$, and are `r round(sqrt(mean((x - mean(x))^2)), 3)` and
#' `r round(sqrt(mean((y - mean(y))^2)), 3)`. The sample SDs, `r round(sd(x), 2)` and
#' `r round(sd(y), 2)`, divide by $n - 1$. They give the same $r$ if the sum of the products is
#' divided by $n - 1$ too.

sum(standard_units(x, sample = TRUE) * standard_units(y, sample = TRUE)) / (5 - 1)
cor(x, y)

#' Standard units forget the origin and the scale, so $r$ does too. Only turning an axis round
#' changes it, and then only in sign.

c(shifted = cor(x + 100, y), stretched = cor(2.54 * x, y), reversed = cor(-x, y))

#' ## Three traps
#'
#' **A curve.** On the left, $x$ fixes $y$ exactly, and yet $r$ is 0.
#' **An outlier.** On the right, one added point turns `r round(cor(x, y), 2)` negative.

#+ fig.height = 3.5
par(mfrow = c(1, 2))
show_cloud(-4:4, (-4:4)^2, "x", "y")
show_cloud(c(x, 12), c(y, -4), "x", "y")
par(mfrow = c(1, 1))

#' **A common cause.** From 1947 to 1962, American prices and the American population rose in
#' step. Both were growing with the years, and $r$ cannot say whether either moved the other.

cor(longley$GNP.deflator, longley$Population)

#' ## Could it be chance?
#'
#' Suppose that six restaurant bills and their tips have $r = 0.828$. If the pairs come from a
#' normal population whose correlation $\rho$ is 0, then
#'
#' $$t = r \sqrt{\frac{n - 2}{1 - r^2}}$$
#'
#' follows Student's distribution with $n - 2$ degrees of freedom.

t <- 0.828 * sqrt((6 - 2) / (1 - 0.828^2))
c(t = t, p = 2 * pt(-abs(t), df = 6 - 2))

#' One call does the same, and adds an interval. With the data in hand, use `cor.test(x, y)`.

cor_test_from_stats(r = 0.828, n = 6)

#' The p-value is under 0.05, which counts against $\rho = 0$. The interval shows how little more
#' six pairs can tell.
