# The fields of searches, car's small helpers, several responses, and a meat of one's own.
suppressMessages({library(MASS); library(lmtest); library(car); library(sandwich); library(leaps)})
set.seed(1); rnegbin(5,mu=4,theta=1.5); rnegbin(c(1,5,9),theta=2)
whichNames(c("Valiant","Fiat 128"),mtcars); Tapply(mpg~cyl+am,mean,data=mtcars); Tapply(Ozone~Month,mean,data=airquality,na.rm=TRUE)
logit(c(.1,.5)); logit(c(0,50,100)); logit(c(0,.3),adjust=.1)
m <- lm(cbind(mpg,hp)~wt*factor(cyl),mtcars); Anova(m); Anova(m,type=3,test="Wilks"); Manova(m,test.statistic="Roy")
a <- lm(mpg~wt+am,mtcars); g <- glm(carb~wt,quasipoisson,mtcars); meat(a); meat(g,adjust=TRUE); vcovHC(a,sandwich=FALSE); sandwich(a,meat=meat(a)*2); sandwich(g,bread.=bread,meat.=meat)
x <- stepAIC(lm(y~1,cement),~x1+x2+x3+x4,test="F"); x <- stepAIC(lm(y~.,cement),scale=6); x$anova
x <- stepAIC(glm(vs~wt+hp+drat,binomial,mtcars),test="Chisq"); x <- stepAIC(glm(mpg~wt+hp+drat,data=mtcars), ~.+qsec); x$anova
dropterm(a,scale=9); addterm(a,~.+hp,test="Chisq"); addterm(a,~.+hp,test="F"); dropterm(g,test="F"); addterm(g,~.+hp,test="F")
for (k in c("forw","back")) {r <- regsubsets(mpg~.,mtcars,nvmax=10,method=k); print(r$rss); print(r$vorder); print(drop(r$ress))}
r <- regsubsets(mpg~wt+hp+am+qsec,mtcars,nbest=2); r$ress; r$nvmax; r <- regsubsets(mpg~.,mtcars,nvmax=3,method="forward"); r$rss[1:4]; r$xnames[r$vorder[1:4]]
S(lm(prestige~education+income+type,Duncan))
nb <- glm.nb(Days~Eth+Sex+Lrn,quine); drop1(nb); add1(nb,~.+Age); step(nb,trace=0)$anova$AIC
options(digits=4); stargazer::stargazer(a,type="text"); options(digits=7)
