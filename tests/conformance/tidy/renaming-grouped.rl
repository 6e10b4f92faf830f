# Groups follow their columns through base R's ways of renaming.
suppressMessages(library(dplyr))
d <- group_by(tibble(g = c("a", "a", "b"), x = c(1, 2, 4)), g)
names(d)[1] <- "key"
summarise(d, total = sum(x))
colnames(d) <- c("k", "value")
group_vars(d)
group_vars(setNames(d, c("a", "b")))
