# Partial and cross-correlations, several series, and portmanteau tests.
pacf(faithful$eruptions, lag.max = 6, plot = FALSE)
ccf(longley$GNP, longley$Unemployed, lag.max = 4, plot = FALSE)
acf(trees[1:2], lag.max = 2, plot = FALSE)
acf(airquality$Ozone, lag.max = 4, plot = FALSE, na.action = na.pass)
acf(women$weight, plot = FALSE, demean = FALSE)[1:2]
print(acf(cars$dist, plot = FALSE), digits = 2)
Box.test(cars$dist)
Box.test(faithful$waiting[1:30], lag = 4, type = "Ljung", fitdf = 1)
ccf(mdeaths, lag(fdeaths, 2), lag.max = 2, plot = FALSE)
acf(cbind(mdeaths, fdeaths), lag.max = 1, plot = FALSE)
