# Simple code runs for all groups at once, and must give what it gives in each group.
suppressMessages(library(dplyr))
d <- tibble(
  g = c("b", "a", "b", "c", "a", "b", "a"),
  x = c(0.1, 2, 0.2, -1, 1e20, 0.3, -1e20),
  k = c(3L, 1L, 3L, 2L, 5L, 4L, 1L),
  gaps = c(1, NA, 2, NA, 4, 2, NA),
  flag = c(TRUE, NA, NA, FALSE, FALSE, TRUE, FALSE),
  f = factor(c("u", "v", "u", "w", "u", "v", NA)),
  day = as.Date("2020-01-01") + c(5, 2, 9, 4, 1, 7, 3)
) %>% group_by(g)
show <- function(result) print(as.data.frame(result))
wanted <- c(1, 4)
show(summarise(d, any(flag), all(flag), any(flag, na.rm = TRUE), all(flag, na.rm = TRUE)))
show(summarise(d, n_distinct(gaps), length(unique(f)), x[1], f[1], day[1], one = 1))
show(summarise(d, sum(k %in% wanted), sum(k %in% 2:3), sum(k %in% gaps), mean(f == "u")))
show(summarise(d, min(day), max(day), span = max(day) - min(day), sum(day > min(day))))
show(transmute(d, a = cumsum(k), b = cummax(x), c = cummin(k), d = cumsum(gaps), e = cumsum(k > 1)))
glimpse(transmute(d, a = cumsum(k), b = cumsum(k / 10), c = cummax(k > 2), f, late = day + k))
show(transmute(d, a = if_else(k > mean(k), "high", "low"), b = if_else(k > 1, k, 0L)))
show(filter(d, day == max(day), f %in% c("u", "w")))

show(summarise(d, across(c(k, gaps), mean), twice = 2 * k))
show(summarise(d, across(c(k, gaps), list(top = max, n = ~ n() + length(.x)), .names = "{.fn}.{.col}")))
show(summarise(d, across(c(k, x), ~ paste(cur_column(), cur_group_id()))))
show(suppressWarnings(summarise(d, across(gaps, sum, na.rm = TRUE))))
show(transmute(d, across(c(k, gaps), ~ .x / sum(k))))
show(reframe(d, across(c(k, day), range)))
summarise(d, across(c(k), ~ tibble(low = min(.x), high = max(.x))))$k
show(summarise(d, across(starts_with("none"), mean)))
show(mutate(d, across(k, cumsum, .names = "all_{.col}"), .keep = "used"))
set.seed(1)
show(summarise(d, across(c(k, gaps), ~ runif(1))))
