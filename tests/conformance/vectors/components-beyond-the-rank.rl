# The summary keeps the shares of the components that `rank.` leaves out, but does not print them.
s <- summary(prcomp(USArrests, rank. = 2))
s
s$importance
