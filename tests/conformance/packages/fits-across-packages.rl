# Counts, robust fits and curves in MASS, car, lmtest, sandwich and broom.
suppressMessages({library(MASS); library(lmtest); library(broom); library(car); library(sandwich)})
nb <- glm.nb(Days~Eth+Sex+Lrn,quine); x <- stepAIC(nb); dropterm(nb,test="Chisq"); addterm(nb,~.+Age,test="Chisq",sorted=TRUE)
round(confint(nb),6); stepAIC(glm.nb(Days~1,quine), ~Eth+Sex+Age, direction="forward")$anova
glance(nb)
r <- rlm(stack.loss~.,stackloss); sigma(r); glance(r)
Anova(r); linearHypothesis(r,"Acid.Conc. = 0")
coeftest(r); vif(r)
head(as.matrix(Boston[1:2]),2); apply(head(faithful,2),1,sum); rowMeans(cement)[1:2]; str(Salaries); summary(UN); head(Pima.tr,2)
a <- lm(mpg~wt+am,mtcars); b <- lm(mpg~hp+am,mtcars); jtest(a,b); encomptest(a,b,data=mtcars); jtest(mpg~wt,mpg~log(wt),data=mtcars)
raintest(a,order.by=~wt,data=mtcars); raintest(a,center=.4,fraction=.6)
coeftest(bgtest(a,2)); coeftest(bgtest(a,2,type="F"))
kernHAC(a); vcovHAC(a,prewhite=TRUE); NeweyWest(a); for (k in c("Trunc","Bart","Parzen","Tukey")) print(kernHAC(a,kernel=k)); kernHAC(a,kernel="Parzen",bw=4,prewhite=FALSE,adjust=FALSE)
vif(lm(prestige~income*type+education+women,Prestige),type="predictor"); vif(lm(mpg~wt*hp,mtcars),type="predictor"); vif(a,type="predictor"); vif(lm(mpg~wt*hp+hp*am+qsec,mtcars),type="predictor")
n <- nls(mpg~a+b/wt,mtcars,list(a=1,b=10)); linearHypothesis(n,"a=4"); linearHypothesis(n,"a=4",test="F"); deltaMethod(n,"a/b"); coeftest(n)
Anova(a,error=lm(mpg~wt+am+hp,mtcars)); g <- glm(carb~wt+hp,poisson,mtcars); Anova(g,test="F",error.estimate="deviance")
waldtest(g); waldtest(nb, "Sex"); lrtest(mpg~wt,data=mtcars)
waldtest(mpg~wt+hp,.~wt,data=mtcars)
ncvTest(a,~wt,data=mtcars)
outlierTest(r)
tidy(bptest(a)); tidy(dwtest(a)); tidy(lrtest(a)); tidy(waldtest(a)); tidy(leveneTest(mpg~factor(am),mtcars))
tidy(confint(a)); 
tidy(boot::boot(1:9,function(d,i) 1,5))
stepAIC(lm(mpg~1,mtcars),~wt+hp+qsec+factor(cyl),trace=0)$anova
