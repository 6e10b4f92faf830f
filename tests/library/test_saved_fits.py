"""Models that are written to a file and read back."""

import pytest

from rlite.errors import RError

SAVE_AND_READ = "path <- tempfile(); saveRDS(fit, path); again <- readRDS(path)"


def test_a_fit_with_changed_coefficients_is_not_replaced_by_a_fresh_one(r):
    r(f"fit <- lm(dist ~ speed, cars); fit$coefficients[2] <- 1; {SAVE_AND_READ}")
    assert r.value("coef(again)").tolist()[1] == 1
    with pytest.raises(RError):
        r("summary(again)")


def test_reading_a_fit_calls_no_function_that_the_file_names(r):
    r("called <- FALSE; trap <- function(...) called <<- TRUE")
    r("fit <- lm(breaks ~ tension, warpbreaks); fit$contrasts$tension <- 'trap'")
    r(SAVE_AND_READ)
    assert r("called") == "[1] FALSE\n"


def test_a_fit_comes_back_without_the_data_that_it_was_made_from(r):
    r(f"x <- 1:4; y <- c(2, 4, 7, 7); fit <- lm(y ~ I(2 * x)); {SAVE_AND_READ}; rm(x, y)")
    assert r.value("predict(again, data.frame(x = 2.5))").tolist() == pytest.approx([5])


def test_a_mean_in_the_offset_is_not_taken_afresh_from_new_rows(r):
    r(f"fit <- lm(mpg ~ wt, mtcars, offset = hp - mean(hp)); {SAVE_AND_READ}")
    with pytest.raises(RError, match="does not keep what its offset took"):
        r("predict(again, mtcars[1:2, ])")
