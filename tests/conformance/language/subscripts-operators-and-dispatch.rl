# Corners of subscripts, assignment, operators, coercion and S3 dispatch.
x <- c(a=1,b=2); x[["c"]] <- 3; x; x[c("a","zz")]; x[5] <- 1; x; names(x[9])
l <- list(); l$a$b <- 1; l[["z"]] <- NULL; l[3] <- list(NULL); str(l); l[[c("a","b")]]
z <- NULL; z[["a"]] <- 1; z; z <- NULL; z$a <- 1:2; z; z <- c(); z[3] <- "a"; z
m <- matrix(1:6,2,dimnames=list(c("a","b"),NULL)); m[1,2]; m["a",]; m[,1,drop=FALSE]; m[m>2]; m[cbind(1:2,2:3)]; m[-1,]; m[0,]; m[,0]; m[NA,1]; m[c(1,NA),]
a <- array(1:24,2:4); a[1,,]; a[,,2][2,3]; dim(a[,,1,drop=FALSE]); a[2,3,4] <- 0L; a[24]
t <- table(mtcars$cyl); t[1]; t[2:3]; t["8"]; t[["6"]]; class(t[1:2]); t[t>10]; t/2; t == 7; -t; names(t)[1] <- "four"; t
t2 <- table(mtcars$cyl, mtcars$am); t2[1,]; t2[1:2,]; t2[,1]; class(t2[1:2,]); t2[2,2]
f <- factor(c("a","b",NA,"a")); f[2]; f[[2]]; f[1:2,drop=TRUE]; f == "a"; f != "zz"; f[2] <- "q"; f; c(f,factor("k")); as.vector(f); as.list(f)[1]; unlist(list(f,f)); length(f) <- 2; f
o <- factor(c("l","h"),c("l","h"),ordered=TRUE); o > "l"; o[1] < o[2]; "l" < o
d <- data.frame(x=1:3,y=c("a","b","c")); d[5,] <- list(9L,"z"); d; d[,"k"] <- 5:1; d[["k"]][2] <- NA; d[is.na(d$k),]; d[c(1,1),]; d[-1,2]; d[0,]; d[2,,drop=TRUE]; d[,c(1,1)]; d[d$x>1,"x"]; d[3:4] <- list(1,2); d; d[-1] <- NULL; d
d <- data.frame(); d[1,"a"] <- 3; d; d <- data.frame(a=numeric(),b=character()); d[1,] <- list(1,"x"); d[2,] <- c(2,"y"); str(d)
d <- head(cars,3); d[] <- lapply(d, as.character); str(d); d <- head(cars,3); d[,1:2] <- scale(d); d; d$m <- matrix(1:6,3); d[2:3,]; d[["speed"]] <- NULL; dim(d)
d <- head(cars,3); d$z <- list(1,2:3,"a"); d; d[2,"speed"] <- "x"; str(d); d <- head(cars,2); d[,c("p","q")] <- matrix(1:4,2); d; d[1,] <- d[2,]; d; d[d>3] <- 0; d
5 %/% 0; -5L %/% 2L; 5L %% 0L; -1 %% Inf; TRUE + TRUE; -TRUE; 1:6/0:1; NA_integer_ + 1; NA > 1; NaN + 1; 0L/0L; (-8)^(1/3); NA^0; 1^NA; 2L^2L; NULL + 1; 1 == "1"; TRUE == "TRUE"; "a" < "B"; NA & FALSE; xor(TRUE,NA); !c(a=1,b=0)
c(a=c(b=1,c=2), d=1:2, 3); c(list(1),2,a=NULL); unlist(list(a=list(1,b=2,list(3,4)),c=1)); unlist(list(a=list(b=list(c=1,2)))); c(NULL); c(1,"a",TRUE); c(1L,TRUE,NA); c(quote(a),1); unlist(list()); unlist(list(a=1:2,b=list(3,4)),recursive=FALSE); unlist(list(a=list(x=1:2,y=3), b=list(1:2,3)))
as.integer("3.9"); as.integer(" 4 "); as.numeric(c("1e3","0x1A","Inf","NaN","NA","",".5","1d2")); as.logical(c("yes","T","true")); as.character(c(1e15,1e-4,123456.7,0.1+0.2,100000,1e5+1)); as.character(list(1:3,"a",c(1.5,2),NULL,list(1))); as.character(quote(f(x,1))); as.numeric(list(1,2)); as.vector(matrix(1:4,2),"list")[[2]]; as.character(100000L)
g <- function(x, ...) UseMethod("g"); g.a <- function(x, k=1, ...) { cat("a",k,"\n"); NextMethod(k=5) }; g.default <- function(x, k=0, ...) cat("d",k,"\n"); g(structure(1,class="a"), k=2)
"+.money" <- function(e1,e2) structure(unclass(e1)+unclass(e2),class="money"); print.money <- function(x,...) cat("$",unclass(x),"\n"); m <- structure(1,class="money"); m+1; 1+m; m*2
Ops.temp <- function(e1,e2) { v <- get(.Generic)(unclass(e1),unclass(e2)); v }; structure(1,class="temp") > 0
"[.myv" <- function(x,i) structure(unclass(x)[i],class="myv"); length.myv <- function(x) 99L; v <- structure(1:5,class="myv"); unclass(v[2:3]); length(v); "$.rec" <- function(x,n) paste("field",n); structure(list(),class="rec")$foo
"[<-.myv" <- function(x,i,value) { cat("set\n"); NextMethod() }; v[1] <- 9L; unclass(v)
f <- function(x,i,j) x[i,j]; f(matrix(1:4,2),1); f(cars,1); h <- function(...) ..2; h(1,2); k <- function(a,b=a*2) {a <- 10; b}; k(1)
e <- quote(f(a,b=2)); e$b <- 3; e[[1]] <- as.name("g"); e; e[-1]; length(e); names(e); fm <- y~x; fm[[2]] <- quote(z); fm; fm[-2]; class(fm[-2]); y~x == y~x
x <- 1:10; x[x>5 & x %% 2 == 0] <- NA; x; x[-(1:8)]; x[c(TRUE,NA)]; x[NA]; x[NA_integer_]; x[1e10]; x[[2]] <- 2.5; x; is.na(x) <- 1; x
s <- 0; for (i in NULL) s <- 1; s; for (d in as.Date("2020-01-01")) print(d); i <- 0; repeat { i <- i+1; if (i>3) break }; i; (function() invisible(1))(); while (FALSE) 1
dd <- as.Date("2020-01-01")+0:2; dd[2] <- "2021-05-05"; dd; dd[[1]]; dd[5] <- NA; dd; rev(dd)
x <- 1:3; attributes(x) <- list(dim=c(1,3)); x; dim(x) <- NULL; x; y <- c(a=1,b=2); dim(y) <- 2; y; mode(quote(x)); class(sum); class(NULL); class(matrix("a")); typeof(mean); inherits(1,"numeric"); is.vector(list(a=1)); 1:0; 0.5:3; -1:-3
l <- list(a=1,b=2); l[c("a","c")] <- list(5,6); str(l); l["b"] <- NULL; names(l); l[["q"]]; l[5]; sapply(list(l,l),"[[","a"); do.call("[",list(1:5,2)); Reduce("+",1:4); sapply(1:2,"-")
x <- c(1,2); x[[3]] <- list(1); class(x); m <- diag(2); m[2,] <- c("a","b"); m; m <- matrix(list(),2,2); m[[1,2]] <- 1:3; m
