rows <- coplot(Ozone ~ Wind | Solar.R, airquality[1:12, ])
rows
print(coplot(mpg ~ wt | hp, mtcars))
