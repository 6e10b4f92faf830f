library(broom)
curve <- nls(mpg ~ a + b / wt, mtcars, list(a = 1, b = 10))
tidy(curve); glance(curve)[-3]; head(augment(curve), 2)
head(augment(loess(dist ~ speed, cars)), 2)
tidy(MASS::rlm(dist ~ speed, cars), conf.int = TRUE)
tidy(pairwise.t.test(PlantGrowth$weight, PlantGrowth$group))
tidy(prcomp(trees, scale. = TRUE), "eigenvalues")
tidy(leaps::regsubsets(mpg ~ wt + hp + qsec, mtcars))
tidy(acf(lh, 2, plot = FALSE)); tidy(power.t.test(n = 20, delta = 1))
# A matrix column gives way to the others, and a shortened name loses its backticks.
head(augment(lm(mpg ~ poly(wt, 2), mtcars)), 2)
tibble::tibble(`a very long name with spaces in it, the first` = 1,
               `a very long name with spaces in it, the second` = 2)
tidy(aov(yield ~ N + Error(block), npk)); tidy(manova(cbind(mpg, hp) ~ wt, mtcars), "Wilks")
