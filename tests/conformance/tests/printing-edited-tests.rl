# print.htest shows whichever fields a list has.
as_test <- function(...) structure(list(...), class = "htest")
as_test(method = "Bare", data.name = "d")
as_test(method = paste(rep("A long name.", 9), collapse = " "), statistic = c(a = 1.234567, b = 1000.123456), parameter = c(1.5, 2), p.value = NA, alternative = "odd", null.value = c(a = 1))
as_test(method = "M", data.name = "d", conf.int = c(1, 2), estimate = matrix(1:4, 2))
as_test(method = "M", data.name = "d", parameter = list(a = 1, b = 2.5), alternative = "less", null.value = 2, estimate = 3)
result <- t.test(women$height, mu = 60)
print(result, digits = 3, prefix = "** ")
result$data.name <- "heights"
result$conf.int <- NULL
result$p.value <- 1e-30
result
str(cor.test(cars$speed, cars$dist))
unlist(t.test(women$height)[c("statistic", "estimate")])
print(cor.test(women$height, women$weight), digits = 5)
print(t.test(faithful$waiting), digits = 4)
