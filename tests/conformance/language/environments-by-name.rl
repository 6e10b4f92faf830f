# Variables by name, in chosen environments.
why <- function(expr) tryCatch(expr, error = conditionMessage, warning = conditionMessage)
e <- new.env()
assign("a", 1:3, envir = e); assign(".b", "x", e); local(total <- sum(a), e)
ls(e); ls(e, all.names = TRUE); ls(e, pattern = "^t"); ls(list(z = 1, y = 2))
exists("a"); exists("a", e); exists("pi", e, inherits = FALSE); exists("sum", mode = "numeric")
mget(c("a", "none"), envir = e, ifnotfound = list(NA))
get0("none", ifnotfound = "fallback")
mean <- 3; get("mean"); get("mean", mode = "function")(1:4); rm(mean)
why(get("none")); why(get("none", mode = "function")); why(mget("none")); why(rm(none))
why(assign(1, 2)); why(rm(1)); why(as.environment("none")); why(parent.env(emptyenv()))
rm("a", total, envir = e); ls(e)
f <- function() k
environment(f) <- list2env(list(k = 7)); f()
eapply(environment(f), sqrt)
environmentName(parent.env(e)); environmentName(emptyenv()); environmentName(e)
set_in_caller <- function(value) assign("made", value, envir = parent.frame())
g <- function() { set_in_caller(5); made }
g(); exists("made")
grandparent <- function() get("who", parent.frame(2))
middle <- function() { who <- "middle"; grandparent() }
(function() { who <- "outer"; middle() })()
delayedAssign("late", { cat("now\n"); 2 }); cat("before\n"); late + late
local({ on.exit(cat("left\n")); if (TRUE) return("early"); "late" })
