"""The parts of the leaps package that choose subsets of predictors."""
