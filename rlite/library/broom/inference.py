"""Tests and tables of tests as tibbles."""

from __future__ import annotations

import re

import numpy as np

from rlite.errors import RError, note
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame
from rlite.library.broom.fits import coefficient_columns, interval_columns, tibble_of
from rlite.library.stats.modelling.coefficient_tables import four_columns
from rlite.values import NULL, Atomic, Double, List, Value
from rlite.values.coercion import as_character, as_list, doubles
from rlite.values.frames import height, row_labels
from rlite.values.indexing import member
from rlite.values.names import make_names

_HEADERS = {
    "df": ("Df", "num Df"),
    "sumsq": ("Sum Sq", "Sum of Sq"),
    "meansq": ("Mean Sq",),
    "statistic": ("F value", "F values", "F", "Chisq", "LR Chisq", "approx F"),
    "p.value": ("Pr(>F)", "Pr(>Chi)", "Pr(>Chisq)"),
    "df.residual": ("Res.Df", "Resid. Df"),
    "rss": ("RSS",),
    "deviance": ("Deviance",),
    "residual.deviance": ("Resid. Dev",),
}
_RENAMED = {header: name for name, headers in _HEADERS.items() for header in headers}
_MODEL = re.compile(r"^Model +\d+: ", re.MULTILINE)


@builtin("tidy", method="htest")
@builtin("glance", method="htest")
def tidy_test(x: List) -> List:
    """A test as one row.

    > tidy(cor.test(cars$speed, cars$dist))
    """
    fields = {name: value for name, value in x.pairs() if value is not NULL}
    estimates, parameters = (fields.get(name, NULL) for name in ("estimate", "parameter"))
    method = "".join(as_character(fields.get("method", NULL)).strings())
    columns: dict[str, object] = {}
    if len(estimates) > 1:
        numbers = doubles(estimates).tolist()
        if method.endswith("Two Sample t-test"):
            columns["estimate"] = numbers[0] - numbers[1]
        columns |= {f"estimate{at + 1}": number for at, number in enumerate(numbers)}
    elif len(estimates):
        columns["estimate"] = estimates
    if len(parameters) > 1 and isinstance(parameters, Atomic):
        names = make_names([name.replace("denom", "den") for name in parameters.name_list()])
        note(f"Multiple parameters; naming those columns {' and '.join(names)}")
        columns |= dict(zip(names, parameters.bare().elements(), strict=True))
        del fields["parameter"]
    columns |= {
        name: fields[name] for name in ("statistic", "p.value", "parameter") if name in fields
    }
    columns |= dict(
        zip(("conf.low", "conf.high"), doubles(fields.get("conf.int", NULL)), strict=False)
    )
    if method:
        columns["method"] = method.strip()
    return tibble_of(columns | {name: fields[name] for name in ["alternative"] if name in fields})


@builtin("tidy", method="anova")
def tidy_table(x: DataFrame) -> List:
    """A table of tests, with a row for each term or model."""
    heading = as_character(x.attrs.get("heading", NULL)).strings()
    columns = {
        _RENAMED.get(name) or make_names([name])[0]: column
        for name, column in x.pairs()
        if isinstance(column, Atomic)
    }
    if "value" in x.attrs:
        return _tidy_restrictions(x, heading, columns)
    if heading and heading[0].startswith("Levene"):
        first = {name: columns[name].bare().at(0) for name in ("statistic", "p.value", "df")}
        return tibble_of({**first, "df.residual": columns["df"].at(1)})
    models = [" ".join(one.split()) for line in heading for one in _MODEL.split(line)[1:]]
    labels = models if len(models) == height(x) else row_labels(x).strings()
    return tibble_of({"term": [label.strip() for label in labels], **columns})


def _tidy_restrictions(x: List, heading: list[str], columns: dict[str, Atomic]) -> List:
    departures = doubles(x.attrs["value"])
    lines = as_character(x.attrs.get("equations", NULL)).strings() or heading[1:]
    equations = [line.rpartition(" = ") for line in lines[: len(departures)]]
    order = ("statistic", "p.value", "df.residual", "rss", "df", "sumsq")
    second = np.ones(len(departures), dtype=np.intp)
    return tibble_of(
        {
            "term": [" ".join(left.split()) for left, _, _ in equations],
            "null.value": [float(right.replace(" ", "")) for _, _, right in equations],
            "estimate": departures,
            "std.error": np.sqrt(doubles(x.attrs["vcov"])[:: len(departures) + 1]),
            **{name: columns[name].take(second) for name in order if name in columns},
        }
    )


@builtin("tidy", method="aov")
def tidy_aov(ctx: Context, x: Value, intercept: bool = False) -> Value:
    """The F test of each term."""
    if x.inherits("mlm"):
        raise RError("rlite tidies an aov of one response only", "Use summary().")
    first_table = ctx.apply("[[", ctx.apply("summary", x, intercept=intercept), 1)
    assert isinstance(first_table, List)
    return tidy_table(first_table)


@builtin("tidy", method="TukeyHSD")
def tidy_differences(x: List) -> List:
    """A row for each pair of levels."""
    numbers = np.hstack([four_columns(table) for table in x.items or [x]])
    labels = [as_character(table.dimnames[0] or NULL).strings() for table in x.items]
    return tibble_of(
        {
            "term": [
                term for term, pairs in zip(x.name_list(), labels, strict=True) for _ in pairs
            ],
            "contrast": [pair for pairs in labels for pair in pairs],
            "null.value": np.zeros(numbers.shape[1]),
            **dict(zip(("estimate", "conf.low", "conf.high", "adj.p.value"), numbers, strict=True)),
        }
    )


@builtin("tidy", method="coeftest")
def tidy_coeftest(
    ctx: Context, x: Double, conf_int: bool = False, conf_level: float = 0.95
) -> List:
    """A row for each coefficient."""
    intervals = interval_columns(ctx, x, conf_level) if conf_int else {}
    columns = coefficient_columns(four_columns(x).T)
    return tibble_of({"term": x.dimnames[0], **columns, **intervals})


@builtin("tidy", method="durbinWatsonTest")
@builtin("glance", method="durbinWatsonTest")
def tidy_durbin_watson(x: List) -> List:
    """A row for each lag."""
    fields = {"statistic": "dw", "p.value": "p", "autocorrelation": "r"}
    columns: dict[str, object] = {
        name: x.get(field) for name, field in fields.items() if x.get(field)
    }
    lags = len(member(x, "dw"))
    columns["method"] = ["Durbin-Watson Test"] * lags
    if alternative := x.get("alternative"):
        columns["alternative"] = as_character(alternative).recycled(lags)
    return tibble_of(columns)


@builtin("augment", method="htest")
def augment_counts(ctx: Context, x: List) -> List:
    """A row for each cell of a chi-squared test, with its share, expectation and residuals."""
    observed = x.get("observed")
    if observed is None or x.get("stdres") is None:
        raise RError("augment() is only defined for chi-squared hypothesis tests.")
    table = ctx.apply("as.table", observed)
    *keys, (_, counts) = as_list(ctx.apply("as.data.frame", table)).pairs()
    margins: dict[str, int | None] = {".prop": None}
    if len(table.dim or ()) == 2:
        margins |= {".row.prop": 1, ".col.prop": 2}
    shares = {name: doubles(ctx.apply("prop.table", table, at)) for name, at in margins.items()}
    fields = {".expected": "expected", ".resid": "residuals", ".std.resid": "stdres"}
    figures = {name: doubles(member(x, field)) for name, field in fields.items()}
    return tibble_of({**dict(keys), ".observed": counts, **shares, **figures})


@builtin("glance", method="anova")
def glance_table(x: DataFrame) -> List:
    """The deviance and residual degrees of freedom of the last of some linear models."""
    tidied = tidy_table(x)
    found = {"deviance": tidied.get("rss"), "df.residual": tidied.get("df.residual")}
    known = {name: doubles(own)[-1:] for name, own in found.items() if own is not None}
    return tibble_of(known if len(known) == len(found) else {})
