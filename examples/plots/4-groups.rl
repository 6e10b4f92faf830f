# Groups compared
par(mfrow = c(2, 2), mar = c(4.1, 4.1, 2.6, 1.1))
boxplot(len ~ dose, ToothGrowth, col = "gold")
with(ToothGrowth, interaction.plot(dose, supp, len))
barplot(table(mtcars$am, mtcars$cyl), beside = TRUE, xlab = "Cylinders",
        legend.text = c("automatic", "manual"), args.legend = list(x = "topleft", bty = "n"))
stripchart(weight ~ group, PlantGrowth, vertical = TRUE, pch = 19, col = 2:4, xlim = c(0.5, 3.5))
