suppressMessages({ library(dplyr); library(stringr); library(readr); library(glue) })
glue("r = {round(r, 2)}, {{not code}}, {paste('}', NA)}", r = 0.8069)
glue("
  first
    second {1 + 1}
  ")
length(glue("a{NULL}"))
head(mtcars, 3) %>% group_by(cyl) %>% transmute(label = str_glue("{mpg} of {n()}"))
glue_data(head(cars, 2), "{dist} ft")
str_to_sentence("hello WORLD"); word(c("a b c", "d"), 2); word("a b c", -1)
str_trunc("abcdefghij", 7, "center"); str_match(c("a1", "b"), "(a)(\\d)")
str_wrap("The pooled slope is negative although each species has a positive slope", 30)
str_flatten(letters[1:3], ", ", last = " and "); str_split_i(c("a,b", "c"), ",", 2)
parse_integer(c("1", " 2", "")); parse_factor(c("b", "a")); parse_date("14/03/2021", "%d/%m/%Y")
table <- read_csv(I('a b,c,d\n1,"x ",2020-01-01'), show_col_types = FALSE)
table$c; spec(table); problems(table)
problems(suppressWarnings(read_csv(I("x,y\n1,2\nb,3"), col_types = "di")))[1:4]
scales::pvalue(c(0.0001, 0.0234, 0.9999, NA))
scales::number(c(15, 1500, 2500, 3e6), scale_cut = scales::cut_short_scale())
read_csv(I("a,b\n0,true\n1,F"), col_types = "ll")
str_flatten_comma(letters[1:2], ", and "); scales::unit_format(unit = "k", scale = 1e-3)(c(5000, 12000))
