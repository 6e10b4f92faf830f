"""What knitr and its companions refuse. Their output is in the transcripts."""

import pytest

from rlite.errors import RError


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("kable(cars, col.names = 'a')", "'col.names' has length 1"),
        ("kable(cars, align = 'x')", "'align' must be"),
        ("kable(cars, digits = NA)", "invalid 'digits'"),
        ("kable(list(cars, cars))", "not a list"),
        ("kable(NULL)", "no columns"),
        ("kable(lm(dist ~ speed, cars))", "cannot coerce"),
        ("kableExtra::kable_styling(cars)", "not a table that kable"),
        ("kableExtra::kable_styling(kable(cars), 'stripy')", "no style 'stripy'"),
        ("include_graphics('gone.png')", "Cannot find the file"),
        ("opts_chunk$set(TRUE)", "must have a name"),
        ("stargazer::stargazer(cars, style = 'jpam')", "is not supported"),
        ("stargazer::stargazer(t.test(1:5), type = 'text')", "does not know"),
        ("stargazer::stargazer(cars, type = 'text', rq.se = 'iid')", "'rq.se' is not"),
    ],
)
def test_bad_input_names_the_cause(r, code, message):
    with pytest.raises(RError, match=message):
        r(f"library(knitr); {code}")
