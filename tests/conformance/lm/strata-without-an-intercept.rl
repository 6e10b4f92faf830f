# The first stratum then holds the mean too.
summary(aov(yield ~ 0 + N + Error(block), npk))
