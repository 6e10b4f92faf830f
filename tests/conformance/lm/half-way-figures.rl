# The last bit shows: in the sum of squares 205.35, and at the middle level of a linear contrast.
summary(aov(len ~ supp * factor(dose), ToothGrowth))
contr.poly(3)
