"""The timed workloads: what each prepares, and each program's way to the same numbers.

rlite runs the very code that plain R runs. `target` is the least acceptable ratio of the best
peer's time to rlite's. `n` is the number of rows, which `--scale` multiplies.
"""

from typing import NamedTuple


class Workload(NamedTuple):
    name: str
    title: str
    target: float
    n: float
    setup: str
    code: str
    # Other ways in R, by the package that each needs.
    peers: dict[str, str] = {}  # noqa: RUF012
    statsmodels: str = ""


def _predictors(count):
    return f"""
    d <- data.frame(y = rnorm(n))
    for (j in 1:{count}) {{ d[[paste0("x", j)]] <- rnorm(n); d$y <- d$y + d[[j + 1]] / j }}
    f <- reformulate(paste0("x", 1:{count}), "y")"""


def _lm(name, title, target, n, setup, extra="", statsmodels=""):
    """A fit with its printed summary."""
    fixest = f"print(summary(feols(f, d{extra and ', weights = ~w'}, vcov = 'iid', notes = FALSE)))"
    code = f"print(summary(lm(f, d{extra})))"
    return Workload(name, title, target, n, setup, code, {"fixest": fixest}, statsmodels)


_OLS = "print(smf.ols(f, d).fit().summary())"
_MESSY = """
    d <- data.frame(a = runif(n, 1, 9), b = rnorm(n), c = rnorm(n), w = runif(n, 1, 2),
                    g = sample(c("north", "south", "east", "west"), n, TRUE))
    d$y <- log(d$a) + d$b + rnorm(n); d$b[sample(n, n / 50)] <- NA
    f <- y ~ log(a) + b * g + c + I(c^2)"""
_FACTOR = """
    d <- data.frame(x = rnorm(n), g = factor(sample(200, n, TRUE)))
    d$y <- d$x + rnorm(200)[d$g] + rnorm(n); f <- y ~ x + g"""
_PAIRS = "x <- rnorm(n); y <- x + rnorm(n)"

WORKLOADS = [
    _lm("simple", "`summary(lm(y ~ x))`, 1e7 rows", 4, 1e7, _predictors(1), statsmodels=_OLS),
    _lm(
        "wide", "`summary(lm)`, 2e6 rows, 20 predictors", 4, 2e6, _predictors(20), statsmodels=_OLS
    ),
    _lm(
        "messy",
        "2e6 rows with missing values, weights, text, an interaction, `log` and `I`",
        3,
        2e6,
        _MESSY,
        ", weights = w",
    ),
    _lm("factor", "5e5 rows, a factor of 200 levels, every coefficient", 10, 5e5, _FACTOR),
    Workload(
        "influence",
        "`lm`, `cooks.distance` and `rstudent`, 1e6 rows, 10 predictors",
        3,
        1e6,
        _predictors(10),
        "fit <- lm(f, d); print(c(max(cooks.distance(fit)), max(rstudent(fit))))",
    ),
    Workload(
        "logistic",
        "Logistic `glm`, 1e6 rows, 10 predictors",
        2,
        1e6,
        _predictors(10) + "; d$y <- as.numeric(d$y > 0)",
        "print(summary(glm(f, binomial, d)))",
        {"fixest": "print(summary(feglm(f, d, binomial, vcov = 'iid')))"},
        "print(smf.logit(f, d).fit(disp=0).summary())",
    ),
    Workload(
        "bootstrap",
        "2,000 bootstrap fits of `mtcars`",
        2,
        2000,
        "",
        "b <- replicate(n, coef(lm(mpg ~ wt + hp, mtcars[sample(32, replace = TRUE), ])))",
    ),
    Workload(
        "simulation",
        "2,000 simulated `summary(lm())` in a `for` loop",
        2,
        2000,
        "p <- numeric(n)",
        """for (i in 1:n) {
             x <- rnorm(50); y <- 1 + 2 * x + rnorm(50)
             p[i] <- summary(lm(y ~ x))$coefficients[2, 4]
           }""",
    ),
    Workload(
        "kendall", "Kendall's tau, 1e4 pairs", 50, 1e4, _PAIRS, "cor(x, y, method = 'kendall')"
    ),
    Workload(
        "spearman",
        "Spearman's rho, 1.5e6 pairs",
        1,
        1.5e6,
        _PAIRS,
        "cor(x, y, method = 'spearman')",
        {"data.table": "cor(frank(x), frank(y))"},
    ),
    Workload(
        "correlations",
        "`cor` of 240 columns, 4e4 rows",
        1,
        4e4,
        "m <- matrix(rnorm(n * 240), n)",
        "cor(m)",
        {"base": "cov2cor(crossprod(m - rep(colMeans(m), each = n)))"},
    ),
    Workload(
        "permutation",
        "20,000 of `cor(x, sample(y))`",
        0.5,
        2e4,
        "x <- rnorm(50); y <- x + rnorm(50)",
        "replicate(n, cor(x, sample(y)))",
    ),
    Workload(
        "groups",
        "Means of 500 text groups, 2e6 rows",
        0.4,
        2e6,
        "d <- data.frame(g = sample(paste0('group', 1:500), n, TRUE), y = rnorm(n))",
        "tapply(d$y, d$g, mean)",
        {"data.table": "setDT(d)[, mean(y), keyby = g]"},
    ),
    Workload(
        "loop",
        "A scalar `for` loop of 2e6 steps",
        0.2,
        2e6,
        "x <- runif(n)",
        "s <- 0; for (i in 1:n) { if (x[i] > 0.5) s <- s + x[i] * 2 else s <- s - 1 }",
    ),
]

# These two time the whole process, from its start to its exit.
CSV_SETUP = _predictors(8) + "; write.csv(d, 'data.csv', row.names = FALSE)"
PROCESSES = [
    Workload(
        "csv",
        "170 MB CSV to printed summary, whole process",
        1.5,
        1.04e6,
        CSV_SETUP,
        "d <- read.csv('data.csv'); print(summary(lm(y ~ ., d)))",
        {
            "fixest": "d <- data.table::fread('data.csv', nThread = parallel::detectCores()); "
            "print(summary(feols(reformulate(names(d)[-1], 'y'), d, vcov = 'iid')))"
        },
        "d = pd.read_csv('data.csv'); f = 'y ~ ' + ' + '.join(d.columns[1:]); " + _OLS,
    ),
    Workload(
        "start",
        "Start, `summary(lm)`, `cor.test`, exit",
        0.4,
        50,
        "write.csv(cars, 'data.csv', row.names = FALSE)",
        "print(summary(lm(dist ~ speed, cars))); print(cor.test(cars$speed, cars$dist))",
        {},
        "d = pd.read_csv('data.csv'); f = 'dist ~ speed'; " + _OLS,
    ),
]
