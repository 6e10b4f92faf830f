suppressMessages(library(tidyverse))
d <- tibble(g = c("a", "a", "b", "b"), x = c(1, 2, NA, 4), i = 1:4, f = c("u", "v", "u", "u"))
by_g <- group_by(d, g)

# A selection that finds nothing is not the same as no selection.
nrow(drop_na(d, starts_with("z")))
group_vars(ungroup(by_g, any_of("z")))
dim(distinct(d, across(any_of("z"))))
names(relocate(d, x, .after = any_of("z")))
back <- 2
pull(d, -back)
length(suppressWarnings(group_split(by_g, f)))

total <- function(...) summarise(by_g, z = sum(...))$z
total(1, 2)
mean.numeric <- function(x, ...) 99
summarise(by_g, m = mean(x))$m
rm(mean.numeric)

lag(c(a = 1, b = 2))
lead(c(a = 1, b = 2), default = 0)
str(desc(c(a = 1L, b = 3L)))
desc(c("b", "a"))
na_if(c(NaN, 1), NaN)
suppressWarnings(recode(1:3, `1` = 10))
replace_na(c(NA, TRUE), 0)
pivot_wider(tibble(a = 1:2, name = c("u", "v"), value = TRUE), values_fill = 0)

bind_rows(a = d[1, 1], d[2, 1], .id = "k")$k
bind_rows(d[1, 1:2], d[2, 1:2], .id = "g")
left_join(d, tibble(g = "a", x = 9), by = "g", suffix = c("", ""))
left_join(tibble(a = c("a", "B")), tibble(b = c("B", "a")), join_by(a > b))$b
rows_delete(d, tibble(i = 1L, other = 1), by = "i")$i
names(lst(a = 1, a = 2))
extract(tibble(x = c("a", "z")), x, c("a", "b"), "(a)(b)?")$b
unnest_longer(tibble(x = list(list(1, "a"))), x)
unnest_wider(tibble(x = list(list(a = 1), list(a = "b"))), x)
