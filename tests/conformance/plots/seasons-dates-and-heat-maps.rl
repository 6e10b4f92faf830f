pdf(NULL)
aggregate(AirPassengers, FUN = mean)
decompose(UKgas, "multiplicative")$figure
head(decompose(ldeaths)$trend, 8)
days <- as.Date("2021-01-05") + 0:9 * 11
hist(days, "months", freq = TRUE, format = "%b")$counts
hist(days, "weeks", plot = FALSE)$breaks
heatmap(as.matrix(mtcars), scale = "column")$rowInd
hcl.colors(3, "RdBu")
hcl.colors(4, "pastel1")
palette.colors(3, "Set 1")
n2mfrow(5)
sort(chull(trees$Girth, trees$Volume))
