x <- c(1e5, 2e5, 1e5)
levels(factor(x))
options(scipen = 999)
table(x); split(1:3, x); setNames(1, 1e5)
c(1e5, "a"); 1e5 == "100000"; 1e5 %in% "100000"
nchar(1e5); substr(1e5, 1, 3); sprintf("%s", 1e-5); gsub("0", "o", 1e5)
coef(lm(c(1, 2, 4) ~ factor(x)))
options(scipen = 0)
c(1e5, "a")
