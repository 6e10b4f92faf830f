# A tibble shows the label beside each labelled value.
library(haven); library(tibble)
tibble(a=labelled(c(1,2,10,NA),c(No=1,"Yes indeed"=2)), b=labelled(c("M","F","X",NA),c(Male="M",Female="F")), c=labelled(1:4,c(one=1L)), d=labelled(c(1.5,2,300,4),c(two=2)))
tibble(a=labelled(c(1,2),c("Strongly disagree with the statement in question"=1,"Agree somewhat with it all"=2)), b=a, c=a, d=1:2)
x <- labelled(c(1,2),c("Strongly disagree with the statement in question"=1,"Agree somewhat with it all"=2))
as_tibble(setNames(rep(list(x),12),paste0("q",1:12)))
as_tibble(setNames(rep(list(labelled(c(1,2),c(No=1,Yes=2))),12),paste0("q",1:12)))
glimpse(tibble(a=x))
# Labels outlast a choice of rows.
d <- tibble(n = 1:3, a = labelled(c(2, 1, 2), c(no = 1, yes = 2), label = "Agrees"))
as_factor(dplyr::filter(d, n > 1))
as_factor(d[order(d$a), ]$a)
d$a[1:2]
dplyr::count(d, a)
dplyr::summarise(dplyr::group_by(d, a), m = mean(n))
as_factor(merge(d, data.frame(n = 2:3))$a)
coef(lm(n ~ a, d, subset = n > 1)); median(d$a); quantile(d$a); table(d$a); mean(d$a); sd(d$a)
unique(d$a)
d$a[2] <- NA; na.omit(d); ifelse(d$a == 2, 1, 0)
