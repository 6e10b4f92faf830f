# A fit or a test that map() calls shows purrr's names for its arguments.
suppressMessages(library(purrr))
map_dbl(1:3, ~ .x * 2)
map_int(c(a=1,b=2), ~ 1L)
map2_chr(1:2, "a", paste)
pmap_dbl(list(a=1:2,b=3), function(a,b) a*b)
map(list(), identity)
map_lgl(c(1,NA), ~ .x > 0)
map_dbl(1:2, identity)
map(factor(c("u","v")), levels)
imap_chr(c(a=1), ~ .y)
map(list(list(a=1)), "a")
split(cars, cars$speed > 15) |> map(lm, formula = dist ~ speed)
pmap(list(cars$speed[1], list(cars$dist)), function(a, b) t.test(b, mu=a)$data.name)
map2(cars[1], cars[2], cor.test)[[1]]$data.name
map(cars, shapiro.test)$dist
pmap(list(cars[1], cars[2]), cor.test)[[1]]$data.name
