"""`stargazer`: the coefficients and measures of several fits in one table."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby, takewhile
from typing import Literal, NamedTuple

from rlite.errors import RError
from rlite.files.atomic import write_atomically
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, Strings
from rlite.library.knitr.chunk_options import ChunkDefaults
from rlite.library.stats.modelling.models import model_in
from rlite.render.stargazer import Row, Span, StarTable, figure, stars
from rlite.syntax.deparse import deparse_line
from rlite.values import NULL, Call, Character, List, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.indexing import member

_MEASURES = {
    "n": "Observations",
    "rsq": "R2",
    "adj.rsq": "Adjusted R2",
    "ll": "Log Likelihood",
    "aic": "Akaike Inf. Crit.",
    "ser": "Residual Std. Error",
    "f": "F Statistic",
}
# stargazer also knows these, but gives none of them for `lm` or `glm` unasked.
_OTHER_MEASURES = ("bic", "chi2", "logrank", "lr", "max.rsq", "sigma2", "theta", "ubre", "wald")
_KINDS = {
    ("binomial", "logit"): "logistic",
    ("binomial", "probit"): "probit",
    ("poisson", "log"): "Poisson",
    ("gaussian", "identity"): "normal",
}
_INTERCEPT = "(Intercept)"
_MOST_PLACES = 15


class _Column(NamedTuple):
    """One fit, formatted. `terms` holds each starred estimate and its standard error."""

    response: str
    kind: str
    terms: dict[str, tuple[str, str]]
    measures: dict[str, str]


@builtin("stargazer", visible=False)
def stargazer(
    ctx: Context,
    fits: Dots,
    type: Literal["latex", "html", "text"] = "latex",
    title: str = "",
    out: str | None = None,
    column_labels: Strings | None = None,
    covariate_labels: Strings | None = None,
    dep_var_labels: Strings | None = None,
    digits: int = 3,
    header: bool = True,
    keep_stat: Strings | None = None,
    no_space: bool = False,
    omit_stat: Strings | None = None,
    single_row: bool = False,
) -> Value:
    """Fits from `lm` and `glm` side by side, with stars for their p-values.

    Only `type = "text"` prints; in a document, every type is a real table. `out` also writes the
    text to a file. `header` concerns a comment in LaTeX, and has no effect on text, as in R.

    > fits <- list(lm(mpg ~ wt, mtcars), lm(mpg ~ wt + hp, mtcars))
    > stargazer::stargazer(fits, type = "text", keep.stat = c("n", "rsq"))
    """
    if type != "text" and (out or not ctx.state(ChunkDefaults).is_rendering):
        raise RError(f'type = "{type}" is not supported', 'Use type = "text", or rlite render.')
    if out and out.lower().endswith((".html", ".htm", ".tex")):
        raise RError(f"cannot write '{out}'", "Only text can be saved; rlite render makes HTML.")
    if not 0 <= digits <= _MOST_PLACES:
        raise RError("invalid 'digits' argument", f"It must be from 0 to {_MOST_PLACES}.")
    columns = [_column(ctx, fit, digits) for fit in _fits_in(fits)]
    table = StarTable(
        title,
        _headings(columns, dep_var_labels or [], column_labels or []),
        _term_rows(columns, covariate_labels or [], single_row, no_space),
        _measure_rows(columns, keep_stat, omit_stat or []),
    )
    ctx.show(table)
    if out:
        write_atomically(ctx.interpreter.resolve(out), table.text())
    return Character.of(table.text().splitlines())


def _fits_in(dots: Dots) -> list[Value]:
    fits: list[Value] = []
    for name, value in dots.items():
        given = value.items if isinstance(value, List) and not value.classes else [value]
        if all(fit.classes in (["lm"], ["glm", "lm"]) for fit in given):
            fits += given
        elif name:
            raise RError(f"the argument '{name}' is not supported")
        else:
            raise RError(
                "stargazer() takes only fits from lm() and glm()", "For data, use summary()."
            )
    if not fits:
        raise RError("no fits to show")
    return fits


def _column(ctx: Context, fit: Value, places: int) -> _Column:
    def number(record: Value, name: str) -> float:
        return float(doubles(member(record, name))[0])

    summary = ctx.apply("summary", fit)
    table = member(summary, "coefficients")
    estimates, errors, _, p_values = doubles(table).reshape(4, -1).tolist()
    terms = dict.fromkeys(member(fit, "coefficients").name_list(), ("", ""))
    names = as_character(ctx.apply("rownames", table)).strings()
    for name, estimate, error, p in zip(names, estimates, errors, p_values, strict=True):
        terms[name] = figure(estimate, places) + stars(p), f"({figure(error, places)})"
    measures = {"n": figure(doubles(ctx.apply("nobs", fit))[0], 0)}
    if fit.inherits("glm"):
        kind, aic = _kind_of(member(fit, "family")), number(fit, "aic")
        # As in stargazer, the likelihood is worked back from the AIC and the coefficients alone.
        measures |= {"ll": figure(len(names) - aic / 2, places), "aic": figure(aic, places)}
    else:
        kind, residual_df = "OLS", number(fit, "df.residual")
        measures["rsq"] = figure(number(summary, "r.squared"), places)
        measures["adj.rsq"] = figure(number(summary, "adj.r.squared"), places)
        measures["ser"] = f"{figure(number(summary, 'sigma'), places)} (df = {residual_df:.0f})"
        if (test := member(summary, "fstatistic")) is not NULL:
            f, upper, lower = doubles(test).tolist()
            p = doubles(ctx.apply("pf", f, upper, lower, lower_tail=False))[0]
            measures["f"] = f"{figure(f, places)}{stars(p)} (df = {upper:.0f}; {lower:.0f})"
    return _Column(_response_of(fit), kind, terms, measures)


def _response_of(fit: Value) -> str:
    formula = model_in(fit).frame.terms.formula
    return deparse_line(formula.args[0] if isinstance(formula, Call) else formula)


def _kind_of(family: Value) -> str:
    name, link = (as_character(member(family, part)).strings()[0] for part in ("family", "link"))
    if (name, link) not in _KINDS:
        raise RError(f"a {name} fit with the {link} link is not supported", "Use compare_models().")
    return _KINDS[name, link]


def _plain(label: str) -> str:
    """A label without the characters that stargazer takes for LaTeX's."""
    return re.sub(r"[\^$\\{}]", "", label)


def _relabelled(names: Sequence[str], labels: Sequence[str]) -> list[str]:
    """The labels, then the names that have none. `cars$speed` is known as `speed`."""
    unlabelled = (name.rpartition("$")[2] for name in names[len(labels) :])
    return [_plain(label) for label in (*labels[: len(names)], *unlabelled)]


def _headings(columns: list[_Column], responses: list[str], labels: list[str]) -> list[list[Span]]:
    runs = [
        (key, len(list(run)))
        for key, run in groupby(columns, lambda column: (column.response, column.kind))
    ]
    by_response = [(name, len(list(run))) for name, run in groupby(c.response for c in columns)]
    names = _relabelled([name for name, _ in by_response], responses)
    headings = [[Span(name, count) for name, (_, count) in zip(names, by_response, strict=True)]]
    if len({column.kind for column in columns}) > 1:
        headings.append([Span(kind, count) for (_, kind), count in runs])
    if labels:
        headings.append([Span(label, 1) for label in _relabelled([""] * len(columns), labels)])
    if len(columns) > 1:
        headings.append([Span(f"({at + 1})", 1) for at in range(len(columns))])
    return headings


def _merged(order: list[str], names: list[str]) -> list[str]:
    """Add a fit's terms. Each new one goes before a term that the fit shares, or else last."""
    known, merged, start = set(order), list[str](), 0
    for name in order:
        if name in names:
            merged += takewhile(lambda other: other not in known, names[start:])
            start = names.index(name) + 1
        merged.append(name)
    return list(dict.fromkeys([*merged, *names]))


def _term_order(columns: list[_Column]) -> list[str]:
    order: list[str] = []
    for column in columns:
        order = _merged(order, [name for name in column.terms if name != _INTERCEPT])
    has_intercept = any(_INTERCEPT in column.terms for column in columns)
    return [*order, _INTERCEPT] if has_intercept else order


def _term_rows(
    columns: list[_Column], labels: list[str], single_row: bool, no_space: bool
) -> list[Row]:
    order = _term_order(columns)
    names = _relabelled([name.replace(_INTERCEPT, "Constant") for name in order], labels)
    rows = []
    for term, name in zip(order, names, strict=True):
        pairs = [column.terms.get(term, ("", "")) for column in columns]
        if single_row:
            rows.append(Row(name, [" ".join(pair).strip() for pair in pairs]))
        else:
            rows += [Row(name, [pair[0] for pair in pairs]), Row("", [pair[1] for pair in pairs])]
            rows += [] if no_space else [Row("", [""] * len(columns))]
    return rows


def _measure_rows(columns: list[_Column], kept: list[str] | None, omitted: list[str]) -> list[Row]:
    keep, omit = ({code.lower() for code in codes} for codes in (kept or ["all"], omitted))
    for code in sorted((keep | omit) - {"all", *_MEASURES, *_OTHER_MEASURES}):
        raise RError(f"there is no statistic '{code}'", f"They are: {', '.join(_MEASURES)}.")
    rows = (
        Row(label, [column.measures.get(code, "") for column in columns])
        for code, label in _MEASURES.items()
        if keep & {code, "all"} and not omit & {code, "all"}
    )
    return [row for row in rows if any(row.cells)]
