#' # From midterm to final
#'
#' Two exam scores for each of 24 students. The data are made up.

exams <- read.csv("examples/exams.csv")
cor.test(exams$midterm, exams$final)

fit <- lm(final ~ midterm, data = exams)
summary(fit)

#' What should a student who scored 80 on the midterm expect?

predict(fit, data.frame(midterm = 80), interval = "prediction")
