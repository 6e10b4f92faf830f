# sigma() of a glm comes from the dispersion, and not from the deviance.
sigma(glm(breaks ~ wool, poisson, warpbreaks))
sigma(glm(breaks ~ wool, quasipoisson, warpbreaks))
sigma(glm(breaks ~ wool, Gamma, warpbreaks))
sigma(glm(breaks ~ wool, gaussian, warpbreaks))
