# The shape of a variable
par(mfrow = c(2, 2), mar = c(4.1, 4.1, 2.1, 1.1))
hist(precip, freq = FALSE, col = "lightblue")
curve(dnorm(x, mean(precip), sd(precip)), add = TRUE, lwd = 2)
plot(density(precip))
rug(precip)
qqnorm(precip)
qqline(precip, col = 2)
plot(ecdf(precip), cex = 0.5)
