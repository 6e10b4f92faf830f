# Locks hold against every kind of assignment, also in the middle of a loop.
why <- function(expr) tryCatch(expr, error = conditionMessage)
x <- c(1, 2); x[1] <- 5
for (i in 1:2) { lockBinding("x", globalenv()); print(i) }
why(x <- 0); why(x[2] <- 0); why((function() x <<- 0)()); why(assign("x", 0, globalenv())); x
unlockBinding("x", globalenv()); x[2] <- 0; x
e <- list2env(list(a = 1)); lockEnvironment(e); e$a <- 2; e$a
why(e$b <- 1); why(rm("a", envir = e)); environmentIsLocked(e); bindingIsLocked("a", e)
