# Iterative proportional fitting.
str(loglin(HairEyeColor, list(c(1, 2), c(1, 3), c(2, 3)), param = TRUE, fit = TRUE))
loglin(UCBAdmissions, list("Admit", 2:3), print = FALSE)
loglin(matrix(c(10, 0, 5, 8, 3, 9), 2), list(1, 2), fit = TRUE, param = TRUE, print = FALSE)
loglin(occupationalStatus * (1 - diag(8)), list(1, 2), start = 1 - diag(8), eps = 0.01)[c(1, 3)]
names(loglin(Titanic + 1, list(1:3, c(1, 4), 3:4), param = TRUE, print = FALSE)$param)
