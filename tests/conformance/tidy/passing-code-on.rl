# Functions that hand their arguments to verbs, and the other pipes.
library(dplyr)
library(magrittr)
m <- mtcars[1:3, 1:3]
scaled <- function(d, v) { k <- 2; mutate(d, "twice_{{ v }}" := {{ v }} * k) }
k <- 10
scaled(m, mpg * k)
means <- function(d, cols, ...) d %>% group_by(...) %>% summarise(across({{ cols }}, mean), .groups = "drop")
means(mtcars, c(mpg, hp), am, vs)
oldest <- function(d, v) { v <- enquo(v); d %>% filter(!!v == max(!!v)) %>% select(!!v) }
oldest(m, mpg)
name <- "cyl"
m %>% mutate(!!name := 2 * !!sym(name) + 1, "{name}2" := .data[[name]] + .env$k)
mtcars %>% count(!!!syms(c("am", "vs")))
m %>% rename(!!name := mpg, c2 = cyl)
x <- c(4, 9); x %<>% sqrt() %>% sum(); x
cars %$% max(dist / speed)
1:3 %T>% print() %>% sum()
double_sum <- . %>% sum() %>% { . * 2 }
double_sum(1:3)
3 %>% (function(v) v + 1) %>% base::sqrt()
