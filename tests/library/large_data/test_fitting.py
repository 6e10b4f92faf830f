"""A model of a dataset is the model of the same rows in memory, or an error that says why not."""

import pytest

from rlite.errors import RError
from rlite.library.rlite.large_data import fitting

DEFINITIONS = """
    library(splines)
    knee <- 5
    past <- function(v, at = knee) pmax(v - at, 0)
    band <- function(v) factor(ifelse(v > 12, "high", ifelse(v > 3, "mid", "low")))
    centre <- function(v) v - mean(v)
    squash <- tanh
"""
MODELS = [
    "y ~ x",
    "y ~ .",
    "y ~ 1",
    "y ~ 0 + shop + x",
    "log(y) ~ sqrt(x) * shop + I(z^2) + (z > 0)",
    "y ~ gappy + shop",
    "y ~ x + factor(size) * z + ordered(year)",
    "y ~ relevel(factor(shop), ref = 'a')",
    "y ~ interaction(size, year > 2017)",
    "y ~ poly(x, 4) + poly(z, w, degree = 2) + poly(size, 2, raw = TRUE)",
    "scale(y) ~ scale(x) + scale(gappy, center = FALSE)",
    "y ~ I((x - mean(x)) / sd(x)) + I(gappy - max(gappy, na.rm = TRUE))",
    "y ~ I((x - min(x)) / diff(range(x)))",
    "y ~ poly(log(x / mean(x)), 2)",
    "y ~ ns(x, knots = c(4, 8)) + bs(z, knots = 0) + cut(w, c(-1, 1, 2))",
    "y ~ past(x) + band(x) + squash(z) + I(size %in% c(8, 11))",
    "y ~ x + I(2 * x) + z",
    "y ~ x + shop, weights = w",
    "y ~ x + shop, subset = year > 2016 & gappy < 1",
    "y ~ x + offset(z), offset = w",
    "y ~ x + shop, contrasts = list(shop = 'contr.sum')",
]


@pytest.mark.parametrize("model", MODELS)
def test_agrees_with_the_fit_in_memory(run, model):
    printed = run(f"""{DEFINITIONS}
        here <- lm({model}, data = d); there <- lm({model}, data = ds)
        new <- d[d$shop != "zz" & d$year > 2016, ][c(1, 1500, 3990), ]
        shown <- function(fit) {{
            fit$call <- NULL
            capture.output(
                summary(fit), anova(fit), confint(fit), vcov(fit)[1], AIC(fit), nobs(fit),
                predict(fit, new, interval = "prediction", se.fit = TRUE), fit$xlevels
            )
        }}
        writeLines(setdiff(shown(there), shown(here)))
        identical(is.na(coef(here)), is.na(coef(there)))
        max(abs(coef(there) / coef(here) - 1), na.rm = TRUE) < 1e-10
    """)
    assert printed == "[1] TRUE\n[1] TRUE\n"


@pytest.mark.parametrize(
    "model",
    [
        "y ~ factor(year, labels = letters[1:6])",
        "y ~ as.numeric(factor(shop)) + I(z / length(z))",
        # So ill-conditioned that it needs the pass of refinement.
        "y ~ year + I(year^2) + I(year^3)",
    ],
)
def test_has_the_coefficients_of_the_fit_in_memory(run, model):
    assert (
        run(f"max(abs(coef(lm({model}, ds)) / coef(lm({model}, d)) - 1)) < 1e-10") == "[1] TRUE\n"
    )


def test_sends_no_variable_that_is_only_named_like_a_text(run):
    # A model of a dataset cannot be sent, so the second fit would fail if it took `a` along.
    assert (
        run("""
        a <- lm(y ~ x, ds)
        all.equal(coef(lm(y ~ I(shop == "a"), ds)), coef(lm(y ~ I(shop == "a"), d)))
    """)
        == "[1] TRUE\n"
    )


def test_ignores_the_levels_of_a_variable_that_the_formula_removes(run, monkeypatch):
    monkeypatch.setattr(fitting, "MAX_COLUMNS", 5)
    same = "all.equal(coef(lm(y ~ . - shop, ds)), coef(lm(y ~ . - shop, d)))"
    assert run(same) == "[1] TRUE\n"


def test_compares_fits(run, r):
    code = "anova(lm(y ~ x, {0}), update(lm(y ~ x, {0}), . ~ . + shop))"
    assert run(code.format("ds")) == run(code.format("d"))
    assert not r.messages
    run("anova(lm(y ~ 1, ds, year == 2016), lm(y ~ x, ds, year == 2017))")
    assert "fitted to different rows" in r.messages
    with pytest.raises(RError, match="same size"):
        run("anova(lm(y ~ x, ds), lm(y ~ x + gappy, ds))")


@pytest.mark.parametrize(
    "term",
    [
        "rank(x)",
        "cumsum(z)",
        "median(x)",
        "ns(x, df = 3)",
        "cut(x, 3)",
        "centre(x)",
        # The same in all the rows of each file.
        "centre(year)",
        "I(x * c(1, 2))",
    ],
)
def test_refuses_a_term_that_needs_all_the_rows(run, term):
    with pytest.raises(RError) as caught:
        run(f"{DEFINITIONS}\nlm(y ~ {term}, ds)")
    assert caught.value.message == f"{term} cannot be computed on a dataset, a part at a time"


@pytest.mark.parametrize(
    "code",
    [
        *("residuals(fit)", "fitted(fit)", "predict(fit)", "plot(fit)", "hatvalues(fit)"),
        *("model.matrix(fit)", "model.frame(fit)", "summary(fit)$residuals", "drop1(fit)"),
    ],
)
def test_says_what_needs_the_rows(run, code):
    with pytest.raises(RError, match="needs the rows"):
        run(f"fit <- lm(y ~ x, ds); {code}")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("lm(y ~ xx, ds)", "object 'xx' not found"),
        ("v <- d$x; lm(y ~ v, ds)", "does not come from the columns"),
        ("lm(y ~ x, ds, subset = size)", "must be logical"),
        ("lm(y ~ x, ds, subset = x < 0)", r"0 \(non-NA\) cases"),
        ("lm(y ~ x, ds, weights = z)", "negative weights"),
        ("lm(y ~ log(w), ds)", r"(?s)log\(w\) is infinite in row 21.*2015.parquet"),
        ("lm(y ~ gappy, ds, na.action = na.fail)", "missing values"),
        ("lm(y ~ poly(size, 5), ds)", "number of unique points"),
        ("lm(shop ~ x, ds)", "is text"),
        ("glm(y ~ x, data = ds)", "not in memory"),
        ("predict(lm(y ~ factor(size), ds), data.frame(size = 3))", "new level 3"),
        ("cor(ds)", "must be numeric"),
        ("cor(ds[1:2], method = 'spearman')", "needs ranks"),
    ],
)
def test_names_the_cause_of_an_error(run, code, message):
    with pytest.raises(RError, match=message):
        run(code)


def test_estimates_the_quartiles_of_many_residuals(run, monkeypatch):
    monkeypatch.setattr(fitting, "SKETCH_SIZE", 600)
    printed = run("""
        exact <- residuals(lm(y ~ x, d)); found <- summary(lm(y ~ x, ds))$quartiles
        all.equal(range(found), range(exact))
        max(abs(colMeans(outer(exact, found[2:4], "<")) - 1:3 / 4)) < 1 / 200
    """)
    assert printed == "[1] TRUE\n[1] TRUE\n"


@pytest.mark.parametrize("call", ["cor({})", "cov({})", "cor({}, use = 'complete')"])
def test_correlates_as_in_memory(run, call):
    here, there = (call.format(f"{data}[c('x', 'gappy', 'year', 'y')]") for data in ("d", "ds"))
    assert run(f"all.equal({here}, {there}, tolerance = 1e-12)") == "[1] TRUE\n"
