# The data sets have R's types, levels, names and values.
print(data(mtcars)); data("state"); data(list = "BOD", package = "datasets"); exists("state.x77", inherits = FALSE)
str(iris); str(airquality); str(esoph); str(state.center)
head(longley, 2); head(CO2, 2); class(ChickWeight); formula <- attr(ChickWeight, "formula"); all.vars(formula)
head(precip, 3); state.x77[1:2, 1:3]; UCBAdmissions[, , "A"]; table(state.region)
sapply(list(cars, trees, swiss, faithful, quakes, volcano, rivers), function(x) sum(unlist(x)))
tryCatch(data(nothing), warning = conditionMessage)
