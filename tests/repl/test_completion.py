import pytest

from rlite.repl.completion import complete
from rlite.repl.scanning import without_prompts


@pytest.fixture
def offered(r, tmp_path):
    """The candidates at the `|` in some code."""
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "my survey.csv").touch()
    r("""shops <- data.frame(sales = 1:3, `floor area` = 3:1, check.names = FALSE)
         study <- list(shops = shops); fit <- lm(dist ~ speed, cars)
         scaled <- function(values, by_what) 1; delayedAssign("trap", stop("was run"))""")

    def candidates(code):
        found = complete(r.session.interpreter, code.replace("|", ""), code.index("|"))
        return [candidate.text for candidate in found.candidates]

    return candidates


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("cor.tes|", "cor.test"),
        ("sho|", "shops"),
        ("shops$|", "sales"),
        ("shops$fl|", "`floor area`"),
        ("shops$`floor a|", "`floor area`"),
        ("study$shops$s|", "sales"),
        ("fit$resi|", "residuals"),
        ('shops[["fl|', "floor area"),
        ("lm(mpg ~ dis|, data = mtcars)", "disp"),
        ("lm(log(sales) ~ fl|", "`floor area`"),
        ("mtcars %>% filter(gea|", "gear"),
        ("scaled(1, by|", "by_what = "),
        ("predict(fit, inter|", "interval = "),
        ("cor.test(c(1, 2), y, conf|", "conf.level = "),
        ('read.csv("da|', "data/"),
        ('read.csv("data/m|', "my survey.csv"),
        ("library(dpl|", "dplyr"),
        ("dplyr::mutat|", "mutate"),
    ],
)
def test_the_first_candidate(offered, code, expected):
    assert offered(code)[0] == expected


@pytest.mark.parametrize("code", ["# sho|", "trap$|", "nothing$|", '"no/such/|', "1.5|"])
def test_no_candidate(offered, code):
    assert offered(code) == []


def test_an_argument_is_offered_once(offered):
    assert "by_what = " not in offered("scaled(by_what = 2, |")


def test_a_transcript_loses_its_prompts_and_output():
    transcript = "> f <- function(x) {\n+   x\n+ }\n> f(1)\n[1] 1\n+ 3\n>"
    assert without_prompts(transcript) == "f <- function(x) {\n  x\n}\nf(1)\n"


def test_code_with_leading_operators_is_no_transcript():
    code = "(a\n+ b\n> c)"
    assert without_prompts(code) == code
