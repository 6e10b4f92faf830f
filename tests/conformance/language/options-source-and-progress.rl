# Options, other scripts, methods and progress bars.
why <- function(expr) tryCatch(expr, error = conditionMessage)
old <- options(digits = 4, mine = "a"); old; pi; options("mine"); options(old)
getOption("mine", "unset"); getOption("digits")
why(options(digits = 30)); why(options(width = 2)); why(options(OutDec = 1)); why(options(1))
script <- tempfile()
writeLines(c("x<-1 # one", "x+1", "f <- function(v) {", "v }", "x*3"), script)
source(script)$value
source(script, echo = TRUE)
source(script, print.eval = TRUE)
rm(x); (function() { source(script, local = TRUE); x })(); exists("x")
area <- function(shape) UseMethod("area"); area.square <- area.disc <- function(shape) 1
methods(area); methods(class = "disc"); getS3method("area", "disc")(0)
Sys.setenv(RLITE_TEST = "on"); Sys.getenv(c("RLITE_TEST", "RLITE_UNSET"), unset = NA)
names(system.time(1)); interactive(); readline("Name? "); commandArgs(TRUE)
bar <- txtProgressBar(0, 4, width = 8); for (i in 1:4) setTxtProgressBar(bar, i); close(bar)
`odd name` <- list(quote(a), 1:3); dump("odd name", ""); dput(cars[1:2, 1], script); dget(script)
