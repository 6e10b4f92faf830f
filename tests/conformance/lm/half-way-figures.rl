# Figures that end exactly in 5: the sum of squares 205.35 and the mean 218.75.
summary(aov(len ~ supp * factor(dose), ToothGrowth))
model.tables(aov(weight ~ feed, chickwts), "means")
