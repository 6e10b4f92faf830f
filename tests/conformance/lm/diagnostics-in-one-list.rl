ls.diag(lm(mpg ~ wt + hp, mtcars[1:6, ]))
ls.diag(lm(Ozone ~ Wind, airquality[1:7, ]))$hat
ls.diag(lsfit(1:6, c(2, NA, 5, 4, 9, 8), wt = 6:1))
