# A matrix of rows and columns picks cells, not columns.
d <- as.data.frame(cor(cars)); diag(d) <- NA; d
d <- data.frame(a = c(1, NA, 3), b = c(NA, 5, 6))
d[which(is.na(d), arr.ind = TRUE)] <- 0; d
d[cbind(c(3, 1), c(2, 1))] <- c(10, 20); d
d[d > 2] <- c(-1, -2); d
inherits(try(d[cbind(4, 1)] <- 0, silent = TRUE), "try-error")
m <- matrix(1:4, 2)
m[cbind(c(1, 0, NA), c(2, 1, 1))]
inherits(try(m[cbind(-1, 1)], silent = TRUE), "try-error")

# New columns and rows are named as in what fills them.
d[3:4] <- list(u = 1, a = 2); d
d <- head(cars, 2)
for (i in 3:5) d[i, ] <- cars[i * 3, ]
d[6:7, ] <- cars[c(2, 30), ]; d
d <- cars[0, ]
for (i in 1:2) d[i, ] <- data.frame(i, i)
as.matrix(d)
d <- tibble::as_tibble(head(cars, 2)); d[3, ] <- cars[10, ]; rownames(d)
x <- c(a = 1); x[c("", "")] <- 2:3; x
d <- head(iris, 1); d[1:2] <- list(NULL, NULL); d

# Columns that share a name, and keys that differ only past 15 digits.
rbind(data.frame(a = 1, a = 2, b = 3, check.names = FALSE),
      data.frame(b = 6, a = 4, a = 5, check.names = FALSE))
nrow(merge(data.frame(k = seq(0, 1, 0.1), j = 1), data.frame(k = (0:10) / 10, j = 1)))
