library(tibble)
nested <- tibble(a = "x", data = list(tibble(a = 1:40, b = 1)), fit = list(lm(mpg ~ wt, mtcars)),
                 v = list(1:10), z = 1.5)
for (width in c(44, 42, 38, 34, 28)) print(nested, width = width)
waits <- tibble(name = strrep("x", 11), wait = as.difftime(12345, units = "mins"), z = 1)
print(waits, width = 20)
wide <- as_tibble(setNames(as.list(strrep(letters[1:9], 14)), LETTERS[1:9]))
print(wide, width = 100)
glimpse(tibble(short = 1, day = as.Date("2020-01-01") + 0:9, text = letters[1:10]), width = 55)
