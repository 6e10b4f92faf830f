# On thousands of rows a factor of many levels is absorbed, and every result stays the same.
set.seed(3); n <- 9000; options(warn=-1)
d <- data.frame(x=rnorm(n,100,5), z=runif(n), g=factor(sample(12,n,TRUE)), s=sample(letters[1:9],n,TRUE), o=ordered(sample(8,n,TRUE)), w=sample(c(0,1,2.5),n,TRUE), k=sample(5L,n,TRUE))
d$y <- d$x + as.integer(d$g) + rnorm(n); d$x[sample(n,50)] <- NA; d$g[sample(n,20)] <- NA; d$gm <- as.integer(d$g)^2/7; d$w2 <- ifelse(d$g %in% 3, 0, 1); d$b <- rbinom(n,1,plogis(d$z)); d$t <- 1.7e9 + seq_len(n)
show <- function(f) { print(signif(coef(f)[c(1:3, length(coef(f)))],6)); print(f$rank); print(signif(c(sigma(f), sum(hatvalues(f)[1:50]), sum(cooks.distance(f),na.rm=TRUE), resid(f)[1:2], AIC(f)),6)); print(signif(anova(f)[[2]],6)); nd <- d[d$g %in% c(1,2,5:12) & !is.na(d$x),]; p <- predict(f, nd, se.fit=TRUE); print(signif(c(sum(p$fit), sum(p$se.fit), tail(sqrt(diag(vcov(f))),1)),6)); print(signif(drop1(f)$AIC,7)) }
for (fm in list(y~x+g, y~g+x-1, y~0+x+g, y~g*z+x, y~gm+g+x, y~g+gm+x, y~s+g+poly(z,2), y~o+k, y~g, y~g:z+g+offset(z), y~g+s+g:s, y~I(x^2)+x+I(x^3)+g)) { print(fm); show(lm(fm,d)); show(lm(fm,d,weights=w,subset=z>.1)) }
show(lm(y~x+g,d,weights=w2)); show(lm(y~x+g,d,contrasts=list(g="contr.sum"))); show(lm(y~x+g,d,subset=g!=4, na.action=na.omit)); show(lm(y~x+g,d[1:500,]))
show(glm(b~z+g,binomial,d)); show(glm(k~z+s-1,poisson,d))
print(summary(lm(y~x+g,d))); print(signif(coef(lm(cbind(y,z)~x+g,d))[1:3,],6)); print(summary(aov(y~g+s,d))); print(step(lm(y~x+g+s+z,na.omit(d)),trace=0)$call)
