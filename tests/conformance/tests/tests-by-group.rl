# What a test calls its data when it is applied to each group or column.
by(PlantGrowth$weight, PlantGrowth$group, shapiro.test)
with(sleep, tapply(extra, group, t.test))
apply(women, 2, shapiro.test)
by(women, women$height > 65, lm)
Map(cor.test, mtcars[1:2], mtcars[3:4])$cyl
tapply(mtcars$mpg, mtcars$am, wilcox.test, mtcars$qsec, exact = FALSE)[[1]]
