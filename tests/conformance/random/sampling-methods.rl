# Each of R's ways to sample: by size of population, by weights and by sample.kind.
run <- function(draws) {
  set.seed(5)
  x <- draws
  cat(format(c(x[1], x[length(x)], sum(x * (seq_along(x) %% 7)), runif(1)), digits = 12), "\n")
}
for (n in c(1, 2, 33, 1024, 1025, 70000)) { run(sample(n)); run(sample(n, replace = TRUE)) }
run(sample(1e6, 5000)); run(sample(2e7, 20000)); run(sample(1e12, 9, TRUE)); run(sample.int(50, 20, useHash = TRUE))
run(sample(27, 500, TRUE, rep(1:3, 9))); run(sample(27, prob = rep(1:3, 9)))
run(sample(600, 500, TRUE, rep(c(1, 5, 2), 200))); run(sample(40000, 500, TRUE, 1:40000))
set.seed(1)
sample(list(1, "a"), 1); sample(factor(c("u", "v", "w"))); sample(as.Date("2020-01-01") + 0:3, 2)
sample(head(mtcars, 2), 2); sample(2.5); sample(0); sample(NULL); sample(5, 0); sample(matrix(1:4, 2))
jitter(c(a = 1, b = 1, c = 2.5)); jitter(1:3, factor = 2); jitter(c(5, 5), amount = 0); jitter(c(0, NA, 0)); jitter(10, amount = 1)
attempt <- function(...) tryCatch(sample(...), error = conditionMessage)
attempt(5, 6); attempt(5, -1); attempt(integer(), 1); attempt(5, 2, prob = 1:2); attempt(2, prob = 0:1)
suppressWarnings(set.seed(1, sample.kind = "Rounding")); sample(10); RNGkind()
run(sample(3000)); run(sample(50, 99, TRUE)); run(sample(600, 500, TRUE, 1:600))
RNGkind(sample.kind = "default"); sample(5)
RNGkind("Mersenne-Twister"); runif(1)
suppressWarnings(RNGversion("3.5.0")); runif(1); sample(5)
