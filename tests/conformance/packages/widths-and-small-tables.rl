# stargazer's widths, successive differences, and the types and headings of small tables.
suppressMessages({library(stargazer); library(MASS); library(car); library(broom)}); a <- lm(mpg~wt,mtcars); l <- list(a,a,a)
w <- function(ws,n) { al <- list(c("L",strrep(c("a","b","c"),ws))); nt <- strrep("n",n); writeLines(capture.output(stargazer(l,type="text",add.lines=al,notes=nt,notes.append=FALSE,notes.label="N",omit.table.layout="ld#ts"))[3:4]) }
for (ws in list(c(3,13,8),c(7,9,9),c(9,3,6),c(9,12,3),c(5,2,12))) for (n in c(27,30,41)) w(ws,n)
contr.sdif(c("a","b","c")); contr.sdif(4); contr.sdif(3,contrasts=FALSE)
f <- log(salary)~yrs.since.phd+rank; compareCoefs(lm(f,Salaries,sex=="Male"),lm(f,Salaries,sex=="Female"),zvals=TRUE)
tidy(anova(glm(am~wt,binomial,mtcars))); tidy(lmtest::gqtest(a)); confint(rlm(mpg~wt,mtcars))
set.seed(1); tidy(boot::boot(cars,function(x,i) coef(lm(dist~speed,x[i,])),50),conf.int=TRUE)
stargazer(a,type="text",digit.separate=0,out=z <- tempfile(fileext=".html"),out.header=TRUE); tail(readLines(z),3); head(readLines(z),4)
m <- lm(education~income+young+urban,Anscombe); compareCoefs(m,update(m,subset=-50))
f <- lm(mpg~am+I(wt*hp)+I(wt/hp),mtcars); linearHypothesis(f,rbind(c(0,1,0,0),c(0,0,1,0))); linearHypothesis(f,c("am=1","I(wt/hp)")); linearHypothesis(f,"am=1")
stargazer(Boston["nox"],type="text",digits=2)
both <- do.call(rbind,lapply(list(a=a,b=m),glance))[1:2]; as.data.frame(both); both$k <- 1:2; rownames(both)
vcov.own <- function(object, ...) vcov(a); lmtest::coeftest(structure(list(coefficients=coef(a)),class="own"))
f <- lm(mpg ~ wt + hp + qsec + drat + disp + factor(cyl) + am + vs + carb + I(wt^2) + I(hp^2) + log(disp), data=mtcars, subset = hp > 60)
for (w in c(40,50,60,61,62,63,70,75,80,90,100,120)) {options(width=w); x <- capture.output(car::compareCoefs(f,f)); writeLines(paste0(w, x[grep("^1:",x):(grep("^2:",x)-1)],"|"))}
options(width=80)
