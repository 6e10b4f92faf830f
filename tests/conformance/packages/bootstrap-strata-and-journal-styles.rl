# Stratified and studentized bootstraps, and stargazer's journal styles.
suppressMessages({library(stargazer); library(boot); library(MASS)}); a <- lm(mpg~wt,mtcars); g <- glm(am~wt,binomial,mtcars)
for (s in c("ajps","asr","apsr","demography","aer","qje")) stargazer(a,g,style=s,type="text",notes="More")
stargazer(a,g,style="ajps",header=FALSE,column.labels=c("A","B"),add.lines=list(c("L",1,2))); stargazer(a,style="apsr",type="html")
stargazer(a,type="text",notes.label="",notes="x"); stargazer(a,type="text",style="aer",star.cutoffs=c(.05,.01,.001))
set.seed(1); b <- boot(cats,function(d,i) diff(tapply(d$Hwt[i],d$Sex[i],mean)),300,strata=cats$Sex); b; boot.ci(b)
set.seed(1); b <- boot(cars$dist,function(d,i) c(mean(d[i]),var(d[i])/50),199); x <- boot.ci(b); x; x$student; boot.ci(b,type="stud"); boot.ci(b,index=2); inv.logit(c(a=1)); logit(.3)
set.seed(1); b <- boot(cars,function(d,i) coef(lm(dist~speed,d[i,])),199); boot.ci(b)
step(lm(y~.,cement),scale=6,trace=0)$anova
model.tables(aov(mpg~factor(am)*factor(vs),mtcars[c(1:13,18:20,26:28,30:32),]),"means")
