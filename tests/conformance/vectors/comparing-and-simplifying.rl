words <- c("b", "B", NA, "a", "A")
sort(words, method = "radix"); order(words, method = "radix", decreasing = TRUE)
all.equal(list(1, 2), c(5, 6), check.attributes = FALSE)
numeric_version("1.0") == "1.0.0"
inherits(try(ordered(1:2) < ordered(1:2, 2:1), silent = TRUE), "try-error")

# Factors keep their labels.
c(factor("a"), NULL, factor("b"))
sapply(1:2, function(i) factor(c("u", "v")))
factor(c(100000L, 2L), levels = c(2, 1e5))

getElement(mtcars, "mp"); getElement(c(a = 1, b = 2), "b")
as.list(function(x) x + 1)
as.expression(1:2)
