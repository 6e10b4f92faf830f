# Printing an aov, its tables of means, and Tukey's intervals on unbalanced data.
d <- transform(mtcars, z = 2 * wt, cyl = factor(cyl), gear = as.character(gear))
a <- aov(mpg ~ cyl + wt + z, d)
a
summary(a, intercept = TRUE)
coef(a)
dim(vcov(a))
rownames(summary(a)[[1]])
summary.lm(a)$sigma
anova(a, update(a, . ~ cyl))
gaps <- aov(Ozone ~ factor(Month), airquality, subset = Day > 2)
gaps
summary(gaps)
aov(mpg ~ 1, d)
aov(breaks ~ wool, warpbreaks, contrasts = list(wool = "contr.sum"))
saturated <- aov(c(1, 2, 4) ~ c("a", "b", "c"))
saturated
summary(saturated)
w <- aov(breaks ~ wool * tension, warpbreaks)
model.tables(w, se = TRUE)
model.tables(w, "means", se = TRUE)
TukeyHSD(w, ordered = TRUE)
u <- aov(mpg ~ cyl * gear, d)
model.tables(u, "means")
lapply(TukeyHSD(u), function(x) head(round(x, 5)))
print(TukeyHSD(aov(mpg ~ wt + cyl, d), "cyl"), digits = 4)
tryCatch(TukeyHSD(aov(mpg ~ wt, d)), error = conditionMessage)
model.tables(aov(yield ~ N * P * K, npk), "means")
fitted_first <- lm(weight ~ group, PlantGrowth, subset = weight > 4.2)
aov(fitted_first)
print(TukeyHSD(aov(fitted_first)), digits = 5)
fitted_first$call
