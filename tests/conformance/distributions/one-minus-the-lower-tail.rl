# A tiny p-value taken as 1 - p shows the last bit of p.
2 * (1 - pt(seq(7, 11, by = 0.25), 48))
1 - pf(seq(40, 120, by = 5), 2, 29)
1 - pchisq(seq(40, 70, by = 5), 3)
1 - pbinom(40:47, 50, 0.4)
