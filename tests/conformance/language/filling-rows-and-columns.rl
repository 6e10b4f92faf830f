m <- matrix(0, 3, 4, dimnames = list(c("a", "b", "c"), NULL))
before <- m
for (i in 1:3) m[i, ] <- i * 1:4
m["b", ] <- 0.5
m[, 4] <- 7:9
m[1, ] <- c(-1, -2)
m[2.9, ] <- NA
print(m)
print(before)
print(tryCatch(m[4, ] <- 1, error = conditionMessage))
print(tryCatch(m[, 1] <- 1:2, error = conditionMessage))
m[, 2] <- "text"
print(m)

d <- data.frame(a = 1:3, b = 0, g = "x")
original <- d
for (i in 1:2) d[i, c("b", "g")] <- list(i / 2, "y")
d[3, 1:2] <- c(10L, 20L)
d[2, c(2, 1)] <- c(0.25, 0.75)
d[1, -3] <- c(5, 6)
d[3, c(TRUE, FALSE, TRUE)] <- list(0, "z")
d[1, c("b", "new")] <- c(8, 9)
str(d)
print(original)
