# Totals by period, and the classical decomposition.
aggregate(AirPassengers, FUN = mean)
decompose(UKgas, "multiplicative")$figure
head(decompose(ldeaths)$trend, 8)
