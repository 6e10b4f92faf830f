# Attached columns are copies behind the workspace.
d <- data.frame(speed = c(4, 7, 9), dist = c(2, 4, 10))
attach(d)
search()[1:3]
speed * 2
d$speed <- 0; speed
dist <- "mine"; dist; get("dist", pos = 2); rm(dist); dist
attach(list(speed = 1), name = "later"); speed
ls("later"); ls(pos = 3)
detach(); speed
attach(list(extra = 1), pos = 3, name = "behind"); search()[2:3]
detach("behind"); detach(d)
exists("speed"); search()
tryCatch(detach(d), error = conditionMessage)
tryCatch(attach(1:3), error = conditionMessage)
name <- "stats"; library(name, character.only = TRUE)
print(require(stats)); suppressWarnings(require(nosuchpackage, quietly = TRUE)) || FALSE
print(requireNamespace("nosuchpackage", quietly = TRUE))
class(tryCatch(loadNamespace("nosuchpackage"), error = identity))
getRversion() >= "4.1.0"; numeric_version("1.10") > "1.9"; numeric_version("1.2-3")
