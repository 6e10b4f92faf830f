# Custom conditions, the order of handlers, restarts, and the text of try and stopifnot.
signal <- function(class) structure(class = c(class, "condition"), list(message = "m", call = NULL))
tryCatch(stop(signal("mine")), error = function(e) "error", mine = function(e) "mine")
tryCatch(warning(warningCondition("w", size = 3, class = "big")), big = function(w) w$size)
withCallingHandlers(signalCondition(signal("note")), note = function(n) cat("noted\n"))
tryCatch(tryCatch(stop("a"), error = function(e) stop("b"), finally = cat("inner\n")),
         error = conditionMessage, finally = cat("outer\n"))
tryCatch(withCallingHandlers(stop("x"), error = function(e) cat("first\n")),
         error = function(e) cat("second\n"))
parse_one <- function(x) withRestarts(if (x < 0) stop("negative") else x, use = function(v) v)
withCallingHandlers(sapply(c(1, -1), parse_one), error = function(e) invokeRestart("use", 0))
tryCatch(invokeRestart("absent"), error = conditionMessage)
tryCatch(stop("a", 1:2, factor("z")), error = identity)
tryCatch(stop("bare", call. = FALSE), error = identity)
f <- function(x) warning("odd"); conditionCall(tryCatch(f(1 + 2), warning = identity))
tryCatch(message("a", "b", appendLF = FALSE), message = conditionMessage)
tryCatch(suppressMessages({ message("m"); warning("w") }), condition = class)
try(stop("plain"), silent = TRUE) -> failed; failed
cat(try(stop(simpleError(strrep("a", 57), quote(f(x)))), silent = TRUE))
cat(try(stop(simpleError(strrep("a", 58), quote(f(x)))), silent = TRUE))
as.character(simpleError("e", quote(f()))); as.character(simpleWarning("w"))
why <- function(expr) tryCatch(expr, error = conditionMessage)
why(stopifnot(TRUE, NA)); why(stopifnot(all.equal(1, 2))); why(stopifnot(exprs = { 1 < 2; 2 < 1 }))
old <- options(warn = 2); why(as.numeric("a")); options(old)
g <- function() { on.exit(cat("1\n")); on.exit(cat("2\n"), add = TRUE, after = FALSE); stop("e") }
why(g())
