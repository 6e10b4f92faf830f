# A table that starts empty takes its names from a list, but not from a vector.
rbind(data.frame(), c(a = 1, b = 2))
rbind(data.frame(), c(10, slope = 2.5))
rbind(data.frame(), list(a = 1, b = "x"))
rbind(data.frame(a = numeric(), b = character()), c(1, "x"))
do.call(rbind.data.frame, list(u = c(a = 1, b = 2), v = c(a = 3, b = 4)))
