# Every pair of variables
show_r <- function(x, y) text(mean(range(x)), mean(range(y)), round(cor(x, y), 2), cex = 2)
pairs(trees, lower.panel = panel.smooth, upper.panel = show_r)
