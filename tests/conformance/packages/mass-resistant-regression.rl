# Least trimmed squares and its kin, and MM-estimation.
library(MASS); set.seed(1)
l <- ltsreg(stack.loss~.,stackloss); round(coef(l),6); l$crit; l$scale; runif(1)
for (m in c("lts","lqs","lms")) { l <- lqs(mpg~wt,mtcars,method=m); print(l, digits=6); print(l$bestone) }
lmsreg(time~dist+climb,hills); ltsreg(time~dist+climb,data=hills,nsamp="exact"); head(resid(l),3); predict(l,data.frame(wt=3))
lqs(mpg~wt+hp+qsec,mtcars,quantile=25,nsamp=100,adjust=FALSE); lqs(mpg~0+wt,mtcars)
l <- lqs(mpg~wt,mtcars,method="S"); l$crit; l$scale; head(resid(l),3)
m <- rlm(mpg~wt,mtcars,method="MM"); m; summary(m)
set.seed(2); m <- rlm(time~dist+climb,hills,method="MM"); m; summary(m); summary(rlm(medv~lstat+rm+ptratio,Boston,method="MM"))
rlm(calls~year,phones,method="MM"); ltsreg(calls~year,phones); rlm(log(brain)~log(body),Animals,method="MM"); ltsreg(dist~speed,cars)
set.seed(3); b <- boot::boot(cars$dist,function(d,i) mean(d[i]),500); boot::boot.ci(b,conf=c(.9,.95,.99),type="perc")$percent
rlm(dist~speed,cars,subset=1:40,maxit=50,psi=psi.hampel,a=1.7,b=3.4)$call
