# In new data, na.exclude drops an incomplete row just as na.omit does.
new <- data.frame(wt = c(2, NA, 4))
for (fit in list(lm(mpg ~ wt, mtcars), glm(am ~ wt, binomial, mtcars))) {
  for (action in list(na.pass, na.omit, na.exclude)) print(predict(fit, new, na.action = action))
}
