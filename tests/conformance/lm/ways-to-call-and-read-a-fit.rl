# Less usual ways to give a model, and to read a fit as the list that it is.
fit <- lm(mpg~wt,mtcars); names(fit); fit$effects[1:3]; fit$qr$rank; fit$terms[[2]]; length(fit); is.list(fit); unclass(fit)[1]; fit[c("rank","df.residual")]; with(fit, rank); attributes(fit); fit$xlevels; fit$call$data; identical(fit$model$wt, mtcars$wt); lapply(fit, class)$model
str(fit)
summary(lm(mpg ~ wt + hp, mtcars), correlation=TRUE); lm(mpg~0,mtcars); summary(lm(mpg~0,mtcars)); terms(fit); model.frame(mpg~poly(wt,2),mtcars)[1:2,]; update(y~a+offset(w)-1, .~.+b); update(y~a, .~.-a-1)
lm("mpg ~ wt", mtcars); do.call("lm", list(mpg~wt, data=quote(mtcars))); lm(mtcars[1:2]); lm(mtcars$mpg ~ as.matrix(mtcars[2:3])); lm(mpg ~ ., mtcars[1:3])$call; lapply(list(mpg~wt), lm, data=mtcars)[[1]]$coef
predict(fit, list(wt=2:3)); head(predict(fit, se.fit=TRUE)$se.fit); head(resid(fit,"partial"),2); confint(fit)["wt",]; vcov(summary(fit)); fitted(fit)[1:2]; predict(fit, mtcars[0,]); predict(fit, data.frame(wt=c(NA,3)), interval="conf")
w <- lm(mpg~wt+I(2*wt),mtcars); predict(w, data.frame(wt=3)); w2 <- lm(mpg~factor(cyl)*factor(gear),mtcars); predict(w2, data.frame(cyl=c(8,4),gear=4))
