str(expand.grid(dose = c(0.5, 10), arm = c("x", "yy"), week = 9:10))
