d <- data.frame(y = c(1, NA, 3, NA))
left_over <- c(`1` = 0.5, `3` = -0.5)
cbind(d, left_over)
