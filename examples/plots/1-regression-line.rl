# A fitted line with its bands
fit <- lm(dist ~ speed, data = cars)
new <- data.frame(speed = 4:25)
mean_band <- predict(fit, new, interval = "confidence")
new_band <- predict(fit, new, interval = "prediction")

plot(dist ~ speed, cars, pch = 19, las = 1, xlab = "Speed (mph)", ylab = "Distance (ft)")
polygon(c(new$speed, rev(new$speed)), c(mean_band[, "lwr"], rev(mean_band[, "upr"])),
        col = adjustcolor("steelblue", 0.25), border = NA)
abline(fit, col = "steelblue", lwd = 2)
matlines(new$speed, new_band[, -1], lty = 2, col = "gray40")
legend("topleft", c("Fit", "95% prediction"), lty = 1:2, col = c("steelblue", "gray40"), bty = "n")
text(22, 8, bquote(R^2 == .(round(summary(fit)$r.squared, 2))))
