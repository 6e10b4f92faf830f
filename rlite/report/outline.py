"""The report's sections in their order, and those that every kind of fit shares."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlite.render.views import Stack, TemplateView, View
from rlite.report import groups, line, several
from rlite.report.comparisons import all_comparisons, estimate
from rlite.report.findings import Finding, findings, findings_of
from rlite.report.layout import fill, paragraphs, section, table
from rlite.report.phrases import count, figure, fraction, listed, one_line, p_value, percent
from rlite.report.predictions import Targets, predictions
from rlite.report.residuals import residuals
from rlite.report.subject import LEVEL, Subject
from rlite.stats.first_course import rms_error, variation
from rlite.stats.influence import cases_of, cooks_distances
from rlite.syntax.deparse import deparse_line

_OWN_SECTIONS = {
    "line": (line.scatterplot, line.correlation, line.slope),
    "curve": (line.scatterplot, several.coefficients),
    "groups": (groups.picture, groups.means, groups.differences),
    "several": (several.picture, several.correlations, several.coefficients),
    "mean": (),
}


class Tables(NamedTuple):
    """What R prints of the fit."""

    summary: View
    anova: View | None


class Report(NamedTuple):
    """The report as part of a page or as text, and as a page of its own."""

    view: View
    page: View


def build(subject: Subject, tables: Tables, at: Targets | None = None) -> Report:
    with np.errstate(all="ignore"):
        sections = Stack(*_sections(subject, tables, at))
    formula = one_line(deparse_line(subject.frame.terms.formula))
    terms = listed([one_line(name) for name in subject.columns], most=4)
    title, *rest = paragraphs("title", {**subject.fields, "formula": formula, "terms": terms})
    subtitle = " ".join(rest)
    view = TemplateView(
        "report", title=title, subtitle=subtitle, wrapped_subtitle=fill(subtitle), sections=sections
    )
    return Report(view, TemplateView("report_page", title=title, report=view))


def _sections(subject: Subject, tables: Tables, at: Targets | None) -> list[View]:
    found = findings_of(subject)
    answer, notes = _answer(subject, found), _notes(subject)
    if subject.fields["is_constant"]:
        return [answer, notes]
    own = [write(subject) for write in _OWN_SECTIONS[subject.kind]]
    checks = [residuals(subject)] if subject.can_test else []
    checks += [findings(subject, found)] if subject.can_test or found else []
    return [answer, *own, _variation(subject, tables), *checks, predictions(subject, at), notes]


def _measures(subject: Subject) -> dict[str, object]:
    fit, y = subject.measured, subject.y
    test = fit.overall_test
    return {
        **subject.fields,
        "share": percent(fit.r_squared) if fit.r_squared >= 0 else "",
        "rms_error": y.size(rms_error(subject.fit)),
        "sigma": y.size(fit.sigma),
        "sd_y": y.size(subject.sd(y.values)),
        "f": figure(test.statistic),
        "f_df": count(test.numerator_df),
        "f_p": p_value(test.p_value),
        "f_is_clear": test.p_value < 1 - LEVEL,
    }


def _answer(subject: Subject, found: list[Finding]) -> View:
    y, fields = subject.y, _measures(subject)
    fields["clauses"] = [one.clause() for one in found]
    fields["checked"] = bool(subject.diagnosis.checked)
    if fields["is_constant"]:
        fields["value"] = y.value(y.values[subject.used[0]])
    elif subject.kind == "line":
        fields |= {"comparison": line.comparison(subject), "r": fraction(line.r_of(subject))}
    elif subject.kind == "mean":
        fields["constants"] = listed([one_line(label) for label in subject.frame.terms.labels])
        mean = estimate(subject, subject.fit.design.take(subject.used[:1]).to_matrix()[0])
        fields["mean"] = (
            (y.amount(mean.value, mean.error), *mean.texts()[1:]) if subject.fit.rank else None
        )
    else:
        comparisons = all_comparisons(subject)
        # Beside an interaction, the clearest plain comparison may be of little account.
        if not all(map(subject.stands_alone, subject.in_terms)):
            comparisons = []
        clearest = next(iter(several.strongest(comparisons, 1)), None)
        bent = [curve.predictor for curve in subject.diagnosis.curves]
        fields["comparison"] = clearest
        fields["comparison_bends"] = clearest is not None and clearest.x in bent
        fields["choices"] = len(comparisons)
        fields |= groups.extremes(subject) if subject.kind == "groups" else {}
    return section("answer", fields, {}, "lead")


def _variation(subject: Subject, tables: Tables) -> View:
    fit = subject.measured
    parts = variation(fit)
    sums = [figure(part, parts.total / 1000, 2) for part in parts]
    fields = {
        **_measures(subject),
        **dict(zip(parts._fields, sums, strict=True)),
        "r_squared": fraction(fit.r_squared, 3),
        "adjusted": fraction(fit.adjusted_r_squared, 3),
        "hides_intercept": fit is not subject.fit,
        "has_terms_in_order": len(subject.frame.terms.labels) > 1,
    }
    dfs = (fit.overall_test.numerator_df, fit.residual_df, fit.observations - fit.has_intercept)
    rows = [
        [name.capitalize(), text, count(df), percent(part / parts.total)]
        for name, text, df, part in zip(parts._fields, sums, dfs, parts, strict=True)
    ]
    split = table(["Variation", "Sum of squares", "df", "Share"], rows)
    return section("variation", fields, {"split": split, **tables._asdict()})


def _notes(subject: Subject) -> View:
    fit, frame, names = subject.fit, subject.frame, subject.encoding.names
    inputs = filter(None, map(subject.numeric_input, subject.columns))
    ranges = [f"{x.name} from {x.span(*subject.limits(x))}" for x in inputs if np.ptp(x.values)]
    lone = [
        f"{factor.name} = {factor.levels[code]}"
        for factor in subject.factors.values()
        for code in np.flatnonzero(np.bincount(factor.codes[subject.used]) == 1)
    ]
    dropped = 0 if frame.omitted is None else len(frame.omitted)
    aliased = np.setdiff1d(np.arange(len(names)), fit.solution.kept)
    fields = {
        **subject.fields,
        "ranges": listed(ranges),
        "dropped": dropped and count(dropped),
        "offered": count(frame.height + dropped),
        "weightless": frame.height - fit.observations and count(frame.height - fit.observations),
        "aliased": listed([one_line(names[at]) for at in aliased]),
        "lone": listed(lone),
        "has_offset": fit.offset is not None,
        **_unnamed_pull(subject),
    }
    return section("notes", fields, {})


def _unnamed_pull(subject: Subject) -> dict[str, object]:
    """Rows that steer the fit, but that no finding names, as when a curve explains their miss."""
    if not subject.can_test or "influence" not in subject.diagnosis.checked:
        return {"pulling": ""}
    distances = cooks_distances(cases_of(subject.fit))
    named = np.concatenate([subject.diagnosis.outliers, subject.diagnosis.influential])
    rows = np.setdiff1d(np.flatnonzero(distances >= 1), named)
    names = listed(subject.row_names(rows), most=5)
    return {
        "pulling": names and f"{'row' if len(rows) == 1 else 'rows'} {names}",
        "pulls_alone": len(rows) == 1,
        "cook": figure(distances[rows].max(initial=0)),
    }
