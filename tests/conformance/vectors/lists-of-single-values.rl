# Lists made from vectors, and by lapply, behave as any other list.
l <- as.list(c(a=1,b=2,c=NA))
unlist(l)
lengths(l)
l$b <- "x"
str(l)
l2 <- lapply(1:3, function(i) i*2)
l2[[5]] <- 1
str(l2)
unlist(lapply(c(a=1,b=2), function(v) v > 1))
x <- c(1,2)
y <- as.list(x)
x[1] <- 9
x[2] <- 8
unlist(y)
identical(as.list(1:2), list(1L,2L))
unlist(as.list(integer()))
rev(as.list(1:2))
sapply(as.list(c("a",NA)), is.na)
is.na(as.list(c(1,NA)))
m <- matrix(as.list(1:4), 2)
m
unlist(m)
lengths(m)
do.call(sum, as.list(1:4))
as.data.frame(lapply(c(a=1,b=2), identity))
unlist(as.list(c(a=1,2)))
unlist(as.list(table(c(1,1,2))))
by(cars, cars$speed > 15, lm, formula = dist ~ speed)
