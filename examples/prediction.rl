#' ---
#' title: Predicting one score from another
#' subtitle: From nearby averages to a line, its residuals and its intervals
#' toc: true
#' ---
#'
#' The scores of these 24 students are made up. We know a new student's midterm, $x$, and want
#' the final, $y$.

exams <- read.csv("examples/exams.csv")
head(exams)

#' ## Ask the neighbours
#'
#' One answer needs no formula: find the students whose midterms were within 6 points, and average
#' their finals.

mean(exams$final[abs(exams$midterm - 80) <= 6])
nearby <- nearest_neighbors(final ~ midterm, exams, radius = 6)
predict(nearby, data.frame(midterm = 80))

#' Doing that at every midterm score traces a ragged path. The regression line irons it out.

fit <- lm(final ~ midterm, data = exams)
plot(final ~ midterm, exams, pch = 19, xlab = "Midterm", ylab = "Final")
lines(nearby, col = "darkorange", lwd = 2)
abline(fit, col = "steelblue", lwd = 2)
legend("topleft", c("Nearby averages", "Regression line"), col = c("darkorange", "steelblue"),
       lwd = 2, bty = "n")

#' ## The line, by hand and by `lm`

r <- cor(exams$midterm, exams$final)
slope <- r * sd(exams$final) / sd(exams$midterm)
c(intercept = mean(exams$final) - slope * mean(exams$midterm), slope = slope)
coef(fit)

#' In standard units the slope is $r$ itself, here `r round(r, 2)`. A student one SD above the
#' class on the midterm is expected to be less than one SD above it on the final.
#'
#' ## What is left over
#'
#' Residuals average 0, and are uncorrelated with $x$ and with the fitted values. They do correlate
#' with $y$, of which they are a part, at $\sqrt{1 - r^2}$. So plot them against $x$, never $y$.

#+ fig.height = 4
e <- resid(fit)
round(c(mean = mean(e), with_x = cor(e, exams$midterm), with_fitted = cor(e, fitted(fit)),
        with_y = cor(e, exams$final), expected = sqrt(1 - r^2)), 4)
plot(exams$midterm, e, pch = 19, xlab = "Midterm", ylab = "Residual")
abline(h = 0, lty = 2)

#' A bend, a funnel or a stray point would be a warning. There is none here.
#'
#' ## Two questions, two intervals
#'
#' The *average* final of all who score 80 is uncertain only because the line is. *One* student's
#' final also scatters about that average, so its interval is wider.

at <- data.frame(midterm = 80)
predict(fit, at, interval = "confidence")
predict(fit, at, interval = "prediction")

grid <- data.frame(midterm = 48:93)
plot(final ~ midterm, exams, pch = 19, ylim = c(35, 105), xlab = "Midterm", ylab = "Final")
matlines(grid$midterm, predict(fit, grid, interval = "confidence"),
         lty = c(1, 2, 2), col = "steelblue")
matlines(grid$midterm, predict(fit, grid, interval = "prediction")[, -1],
         lty = 3, col = "black")
legend("topleft", c("For the average", "For one student"), lty = 2:3,
       col = c("steelblue", "black"), bty = "n")

#' Neither holds beyond the midterms that we saw, `r min(exams$midterm)` to `r max(exams$midterm)`.
#'
#' ## Does the midterm help at all?
#'
#' If the true slope were 0, the estimate over its standard error would follow Student's $t$ with
#' $n - 2$ degrees of freedom. With one predictor, the $F$ test is the same test: $F = t^2$.

estimate <- coef(summary(fit))["midterm", ]
t <- estimate[["Estimate"]] / estimate[["Std. Error"]]
c(t = t, t_squared = t^2)
2 * pt(-abs(t), df = nrow(exams) - 2)
anova(fit)

#' ## A category as the predictor
#'
#' With groups in place of a number, least squares predicts each group's mean.

exams$studied <- ifelse(exams$hours >= 7, "more", "less")
tapply(exams$final, exams$studied, mean)
coef(lm(final ~ studied, data = exams))
