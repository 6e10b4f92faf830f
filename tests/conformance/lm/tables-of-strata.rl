# Tables of a design with several error terms, and standard errors of contrasts.
split <- aov(yield ~ N * P + K + Error(block), npk)
model.tables(split, "means")
model.tables(split, se = TRUE)
model.tables(aov(uptake ~ Type * Treatment + factor(conc) + Error(Plant), CO2), "means")
fit <- aov(yield ~ block + N, npk)
with(npk, se.contrast(fit, list(N == 0, N == 1)))
with(npk, se.contrast(fit, list(block == 1, block == 2, block == 3), coef = c(0.5, 0.5, -1)))
se.contrast(fit, cbind(N = ifelse(npk$N == 0, -1, 1), P = ifelse(npk$P == 0, -1, 1) + (npk$N == 0) - 0.5) / 12)
p.adjust.methods
