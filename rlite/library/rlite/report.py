"""`diagnose` and `report`: the checks of a linear fit, and the account of it in words."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, TypeAlias

import numpy as np

from rlite.errors import RError, did_you_mean
from rlite.files.atomic import write_atomically
from rlite.formula.terms import names_in
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, WrongKindError
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.linear.lm_summary import summary_record, summary_settings, summary_view
from rlite.library.stats.modelling.coefficient_tables import anova_view
from rlite.library.stats.modelling.models import Model, model_in
from rlite.library.stats.modelling.new_data import rows_to_predict
from rlite.render.views import TemplateView
from rlite.report.findings import findings_of
from rlite.report.layout import fill
from rlite.report.outline import Report, Tables, build
from rlite.report.phrases import one_line
from rlite.report.predictions import Targets
from rlite.report.subject import Subject
from rlite.stats.linear_model import LinearFit
from rlite.syntax.deparse import deparse_line
from rlite.values import Atomic, Call, Character, Double, Integer, List, Symbol, Value
from rlite.values.coercion import as_character
from rlite.values.frames import height, is_frame, make_frame
from rlite.values.indexing import member
from rlite.values.names import backticked
from rlite.values.records import Record
from rlite.values.vectors import with_na

_MOST_PREDICTIONS = 100
_FORMATS: Mapping[str, Callable[[Report], str]] = {
    ".html": lambda report: report.page.html(),
    ".htm": lambda report: report.page.html(),
    ".txt": lambda report: report.view.text(),
}
_FIELDS: Mapping[str, Callable[[Report], object]] = {
    "text": _FORMATS[".txt"],
    "html": _FORMATS[".html"],
}


def _linear_fit(x: Value) -> Value:
    try:
        model_in(x, LinearFit)
    except WrongKindError:
        raise WrongKindError("a fit of one response from lm()") from None
    return x


Fit: TypeAlias = Annotated[Value, _linear_fit]


def _subject(ctx: Context, model: Model[LinearFit]) -> Subject:
    def spell(x: Value) -> list[str]:
        return [text.strip() for text in as_character(ctx.apply("format", x)).strings()]

    return Subject(model.fit, model.frame, model.encoding, model.observed.inputs, spell)


@builtin("diagnose")
def diagnose(ctx: Context, fit: Fit) -> Value:
    """Check a linear fit, and give a data frame with one row for each finding.

    A finding needs both evidence and size, and one cause gives one finding. `finding` is "curve",
    "spread", "normality", "order", "outlier" or "influence", and `seen` says it in words. `size`
    is, in that order: the share of the unexplained variation that a curve removes, the ratio of
    SDs, Shapiro and Wilk's W, the lag-1 correlation, the share due to the outliers, and the
    leverage. The attribute "rows" lists the row numbers in the data for the last two.

    > diagnose(lm(dist ~ speed, cars))
    > diagnose(lm(y2 ~ x2, anscombe))
    > attr(diagnose(lm(y3 ~ x3, anscombe)), "rows")$outlier
    """
    subject = _subject(ctx, model_in(fit))
    with np.errstate(all="ignore"):
        found = findings_of(subject)
    columns = {
        "finding": Character.of([one.name for one in found]),
        "seen": Character.of([one.clause() for one in found]),
        "size": Double.of([one.size for one in found]),
        "p.value": Double(with_na(np.array([one.p_value for one in found]))),
    }
    strays = {"outlier": subject.diagnosis.outliers, "influence": subject.diagnosis.influential}
    rows = List.named({name: Integer.of(subject.data_rows(at)) for name, at in strays.items()})
    return make_frame(columns).with_class("diagnosis", "data.frame").with_attr("rows", rows)


@builtin("print", method="diagnosis", visible=False)
def print_diagnosis(ctx: Context, x: List, dots: Dots = NO_DOTS) -> Value:
    """Show each finding in words. With more arguments, or other columns, show the data frame."""
    if dots.values or x.name_list() != ["finding", "seen", "size", "p.value"]:
        return ctx.next_method()
    names, clauses = (as_character(member(x, name)).strings() for name in ("finding", "seen"))
    lines = [fill(f"{name}: {seen}", "  ") for name, seen in zip(names, clauses, strict=True)]
    ctx.show(TemplateView("diagnosis", lines=lines))
    return x


@builtin("report", visible=None)
def report(
    ctx: Context,
    fit: Fit,
    file: str | None = None,
    units: Character | None = None,
    at: Value | None = None,
    cases: str = "rows",
) -> Value:
    """Explain a linear fit in plain words, with its checks, its plots and its predictions.

    The result prints as text, and as HTML in a document or a notebook. With a `file` that ends in
    .html or .txt, it is written there instead. `units` names the unit of any variable, and
    `cases` is the plural noun for the rows. `at` is a data frame of values to predict at, or for
    one predictor a vector.

    > fit <- lm(dist ~ speed, cars)
    > report(fit, units = c(speed = "mph", dist = "ft"), at = c(21, 40), cases = "cars")
    """
    code = ctx.expression("fit")
    # The dot of a pipe names nothing afterwards.
    name = code.name if isinstance(code, Symbol) and code.name != "." else ""
    result = report_of(ctx, fit, name, units, at, cases)
    if file is not None:
        write_report(ctx, result, file)
    ctx.set_visible(file is None)
    return Record(result, _FIELDS, "report")


def report_of(
    ctx: Context,
    fit: Value,
    name: str,
    units: Character | None,
    at: Value | None,
    cases: str,
    setup: tuple[str, ...] = (),
) -> Report:
    """The report on a fit. If that has no `name`, the code for next steps starts by making it."""
    model: Model[LinearFit] = model_in(fit)
    subject, call = _subject(ctx, model), model.call
    subject.units = _units(model, units)
    subject.cases = one_line(cases) or "rows"
    subject.name = backticked(name or "fit")
    subject.setup = setup if name else (*setup, f"fit <- {deparse_line(call)}")
    if isinstance(call, Call) and (subset := dict(call.arguments()).get("subset")):
        subject.subset = deparse_line(subset)
    summary = summary_view(summary_record(model), summary_settings(ctx, None), print_settings(ctx))
    has_anova = subject.can_test and subject.kind != "mean"
    anova = anova_view(ctx, ctx.apply("anova.lm", fit)) if has_anova else None
    targets = None if at is None else _targets(ctx, model, subject, at)
    return build(subject, Tables(summary, anova), targets)


def write_report(ctx: Context, result: Report, file: str) -> None:
    render = _FORMATS.get(Path(file).suffix.lower())
    if render is None:
        raise RError(
            f"cannot tell how to write a report to '{file}'",
            "End the name with .html or .txt. For a PDF, print the page from a browser.",
        )
    write_atomically(ctx.interpreter.resolve(file), render(result))


def _units(model: Model[LinearFit], units: Character | None) -> dict[str, str]:
    if units is None:
        return {}
    terms = model.frame.terms
    known = list(dict.fromkeys([*terms.column_names, *names_in(terms.formula)]))
    if units.has_na() or not all(units.name_list()):
        raise RError("'units' must be text with names", f'Write c({backticked(known[0])} = "cm").')
    for name in units.name_list():
        if name not in known:
            hint = did_you_mean(name, known) or f"Its variables are {', '.join(known[:20])}."
            raise RError(f"'units' names '{name}', which is not in the fit", hint)
    return dict(zip(units.name_list(), map(one_line, units.strings()), strict=True))


def _targets(ctx: Context, model: Model[LinearFit], subject: Subject, at: Value) -> Targets:
    names = list(subject.columns)
    if isinstance(at, Atomic) and len(names) == 1 and set(at.name_list()) <= {"", names[0]}:
        at = make_frame({names[0]: at.with_attr("names", None)})
    if not isinstance(at, List):
        raise RError("'at' must be a data frame", f"Give it the columns {', '.join(names[:20])}.")
    if not is_frame(at):
        at = ctx.apply("data.frame", at, check_names=False)
    if not 1 <= height(at) <= _MOST_PREDICTIONS:
        raise RError(
            f"'at' must have from 1 to {_MOST_PREDICTIONS} rows", "For more, use predict()."
        )
    assert isinstance(at, List)
    rows = rows_to_predict(ctx, model, at)
    unknown = ~np.isfinite(
        rows.design.to_matrix().sum(axis=1) + (0 if rows.offset is None else rows.offset)
    )
    if unknown.any():
        raise RError(
            f"cannot predict at row {unknown.argmax() + 1} of 'at'",
            "A value is missing or infinite, or becomes so in the formula.",
        )
    columns = {name: column for name in names if (column := at.get(name))}
    return Targets(rows.design, rows.offset, columns)


@builtin("print", method="report", visible=False)
def print_report(ctx: Context, x: Value) -> Value:
    """Show a report."""
    if not isinstance(x, Record) or not isinstance(x.source, Report):
        raise RError("'x' must be a report as report() returned it")
    ctx.show(x.source.view)
    return x
