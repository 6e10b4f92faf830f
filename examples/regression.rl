#' ---
#' title: The regression line
#' subtitle: Where it comes from, how to read it, and how far to trust its slope
#' toc: true
#' ---
#'
#' ## Guessing with no predictor
#'
#' Asked for one number to stand for every stopping distance in `cars`, choose the mean. No other
#' guess has a smaller root-mean-square (r.m.s.) error, which is then the SD, taken over $n$.

#+ fig.height = 4
rms_of_guess <- function(guess) sqrt(mean((cars$dist - guess)^2))
guesses <- 10:75
plot(guesses, sapply(guesses, rms_of_guess), type = "l",
     xlab = "Guess (ft)", ylab = "R.m.s. error")
abline(v = mean(cars$dist), lty = 2)
c(mean = mean(cars$dist), rms_error = rms_of_guess(mean(cars$dist)))

#' ## A line from five numbers
#'
#' A predictor improves the guess. In standard units the line is $\hat z_y = r z_x$, which in the
#' original units becomes
#'
#' $$b_1 = r \frac{s_y}{s_x} \qquad b_0 = \bar y - b_1 \bar x$$
#'
#' Take people whose heights average 67 inches with an SD of 3, and whose weights average 174 lb
#' with an SD of 21, with $r = 0.304$.

line <- line_from_stats(mean_x = 67, sd_x = 3, mean_y = 174, sd_y = 21, r = 0.304)
coef(line)
predict(line, data.frame(x = c(60, 67)))

#' Average height predicts average weight: every such line goes through the point of averages.
#' The slope compares people. Those an inch taller weigh `r round(coef(line)[[2]], 1)` lb more on
#' average, which is no claim about what growing an inch would do. Nobody is 0 inches tall, so the
#' intercept merely sets the line's level.
#'
#' The r.m.s. error is $\sqrt{1 - r^2}$ times the SD of $y$. So weak a correlation takes just a
#' pound off the 21.

rms_error(line)

#' ## Least squares
#'
#' A residual is what happened minus what the line said, $e = y - \hat y$. Of all lines, this one
#' makes the sum of their squares least. `lm` finds it from the data.

fit <- lm(dist ~ speed, data = cars)
plot(dist ~ speed, cars, pch = 19, xlab = "Speed (mph)", ylab = "Stopping distance (ft)")
segments(cars$speed, cars$dist, cars$speed, fitted(fit), col = "grey60")
abline(fit, col = "steelblue", lwd = 2)

squares <- function(b0, b1) sum((cars$dist - b0 - b1 * cars$speed)^2)
b <- unname(coef(fit))
c(fitted = squares(b[1], b[2]),
  steeper = squares(b[1], b[2] + 0.2),
  lower = squares(b[1] - 3, b[2]))

#' ## How much it explains
#'
#' The squared deviations of $y$ from its mean split into a part along the line and a part around
#' it. $R^2$ is the share of the first, and with one predictor it is the square of $r$.

parts <- variation(fit)
parts
c(share = parts[["explained"]] / parts[["total"]], r_squared = cor(cars$speed, cars$dist)^2)

#' ## Checking the model
#'
#' Intervals and tests assume $y = \beta_0 + \beta_1 x + \varepsilon$, with errors that are
#' independent, normal and equally spread at every $x$. The residuals should then form a level,
#' even band. Here the band widens a little to the right, and its upper tail is long.

#+ fig.height = 3.5
par(mfrow = c(1, 2))
plot(fitted(fit), resid(fit), xlab = "Fitted distance", ylab = "Residual")
abline(h = 0, lty = 2)
qqnorm(resid(fit), main = "")
qqline(resid(fit))
par(mfrow = c(1, 1))

#' Anscombe's four data sets share one line and one $r$, but only the first suits them. The others
#' hold a curve, an outlier, and one point that sets the slope by itself.

#+ fig.height = 6
par(mfrow = c(2, 2), mar = c(4, 4, 2, 1))
for (set in 1:4) {
  pairs <- data.frame(x = anscombe[[set]], y = anscombe[[set + 4]])
  model <- lm(y ~ x, pairs)
  found <- diagnose(model)$finding
  plot(pairs, pch = 19, xlim = c(3, 20), ylim = c(2, 14),
       main = if (length(found)) toString(found) else "no finding")
  abline(model, col = "steelblue")
  cat("Set", set, "findings:", if (length(found)) found else "none", "\n")
}

#' ## An interval and a test for the slope
#'
#' A few sums are enough. Say that 18 points gave $\hat y = 356.739 + 5.639 x$, with
#' $\sum e^2 = 3398.6787$ and $\sum (x - \bar x)^2 = 1415.7452$. The residual standard error $s_e$
#' divides by $n - 2$, where the r.m.s. error divides by $n$.
#'
#' $$s_e = \sqrt{\frac{\sum e^2}{n - 2}} \qquad s_b = \frac{s_e}{\sqrt{\sum (x - \bar x)^2}}$$

s_e <- sqrt(3398.6787 / 16)
s_b <- s_e / sqrt(1415.7452)
c(s_e = s_e, s_b = s_b)

#' The 95% interval is $b_1 \pm t^* s_b$. To test $\beta_1 = 0$ against $\beta_1 > 0$, count how
#' many standard errors the slope lies above 0.

round(5.639 + c(lower = -1, upper = 1) * qt(0.975, df = 16) * s_b, 3)
5.639 / s_b
pt(5.639 / s_b, df = 16, lower.tail = FALSE)

#' With a fitted model, each is one call.

confint(fit, "speed")
slope_test(fit, alternative = "greater")
