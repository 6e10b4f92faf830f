"""The parts of stargazer's table of fits, and their layout."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.interpreter.parameters import Context
from rlite.library.stargazer.fits import Fit, Measure, two_sided
from rlite.library.stargazer.options import Headings, Intervals, Replacements, relabelled
from rlite.library.stargazer.styles import Style
from rlite.library.stats.modelling.intervals import tail_probabilities
from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import normal
from rlite.render.stargazer import Figures, Row, Rule, Span, escaped, row_of
from rlite.values import NULL, Character, Function, List, Value
from rlite.values.coercion import as_character, doubles

INTERCEPT = "Constant"


class Stars(NamedTuple):
    cutoffs: Sequence[float]
    marks: Sequence[str]

    def mark(self, level: int) -> str:
        return self.marks[level] if level < len(self.marks) else self.marks[0] * (level + 1)

    def __call__(self, p_value: float) -> str:
        passed = [level for level, cutoff in enumerate(self.cutoffs) if p_value < cutoff]
        return f"$^{{{self.mark(passed[-1])}}}$" if passed else ""

    def legend(self, style: Style) -> list[str]:
        entries = []
        for level, cutoff in enumerate(self.cutoffs):
            share, percent = f"{cutoff:g}", f"{100 * cutoff:g}"
            forms = {"share": share, "decimals": share.removeprefix("0"), "percent": percent}
            entries += [f"$^{{{self.mark(level)}}}${style.legend % forms}"] * (cutoff > 0)
        entries = entries[::-1] if style.most_stars_first else entries
        return entries if style.legend_in_lines else ["; ".join(entries)]


def _item(given: List | None, at: int) -> Value:
    return given.items[at] if given is not None and at < len(given) else NULL


def _matched(numbers: Floats, labels: Value | None, fit: Fit) -> Floats:
    """A number for each coefficient, by name or by position. Aliased ones may be left out."""
    names, estimated = fit.names, ~np.isnan(fit.table[:, 0])
    if labels is None:
        placed = np.full(len(names), np.nan)
        places = np.flatnonzero(estimated | (len(numbers) != estimated.sum()))[: len(numbers)]
        placed[places] = numbers[: len(places)]
        return placed
    by_name = dict(zip(as_character(labels).strings(), numbers.tolist(), strict=True))
    return np.array([by_name.get(name, math.nan) for name in names])


def _applied(ctx: Context, function: Function | None, numbers: Floats) -> Floats:
    if function is None:
        return numbers
    results = [doubles(ctx.apply(function, x)) for x in numbers.tolist()]
    if any(len(result) != 1 for result in results):
        raise RError("a function to apply must give one number for one number")
    return np.array(results).reshape(-1)


def with_replacements(ctx: Context, fit: Fit, at: int, own: Replacements) -> Fit:
    """New estimates or errors bring new statistics, and these bring normal p-values."""
    table, is_changed = fit.table.copy(), False
    for column, (vectors, function) in enumerate(zip(own.vectors, own.functions, strict=True)):
        if column == 2 and is_changed and own.recompute_statistics:
            table[:, 2] = table[:, 0] / table[:, 1]
        if column == 3 and is_changed and own.recompute_p_values:
            table[:, 3] = two_sided(table[:, 2])
        if (given := _item(vectors, at)) is not NULL:
            table[:, column] = _matched(doubles(given), given.names, fit)
        table[:, column] = _applied(ctx, function, table[:, column])
        is_changed |= column < 2 and (given is not NULL or function is not None)
    return fit._replace(table=table)


def _merged(order: list[str], names: list[str]) -> list[str]:
    """Add a fit's terms. Each new one goes before a term that the fit shares, or else last."""
    known, merged, start = set(order), list[str](), 0
    for name in order:
        if name in names:
            merged += takewhile(lambda other: other not in known, names[start:])
            start = names.index(name) + 1
        merged.append(name)
    return list(dict.fromkeys([*merged, *names]))


def term_names(fit: Fit) -> list[str]:
    return [INTERCEPT if name == "(Intercept)" else name.removesuffix("TRUE") for name in fit.names]


def term_order(fits: Sequence[Fit], intercept_first: bool) -> list[str]:
    order: list[str] = []
    for fit in fits:
        order = _merged(order, [name for name in term_names(fit) if name != INTERCEPT])
    intercept = [INTERCEPT] * any(INTERCEPT in term_names(fit) for fit in fits)
    return intercept + order if intercept_first else order + intercept


class Cells(NamedTuple):
    """How the numbers of the fits are written."""

    ctx: Context
    figures: Figures
    stars: Stars
    intervals: Intervals
    # Letters for the name, coefficient, error, statistic and p-value; `*` marks the starred one.
    report: str
    single_row: bool
    spaced: bool

    def _spreads(self, fit: Fit, at: int) -> list[str]:
        own, (estimates, errors) = self.intervals, fit.table.T[:2]
        if not own.shown[min(at, len(own.shown) - 1)]:
            return [self.figures(error) for error in errors]
        margins = normal.quantile(tail_probabilities(own.levels[min(at, len(own.levels) - 1)]))[1]
        bounds = [estimates - margins * errors, estimates + margins * errors]
        if (custom := _item(own.custom, at)) is not NULL:
            if (custom.dim or ())[1:] != (2,):
                raise RError("'ci.custom' must be a list of matrices of two columns")
            bounds = [
                _matched(side, custom.dimnames[0], fit) for side in doubles(custom).reshape(2, -1)
            ]
        lower, upper = (_applied(self.ctx, own.function, side) for side in bounds)
        return [
            "" if math.isnan(low) else self.figures(low) + own.separator + self.figures(high)
            for low, high in zip(lower, upper, strict=True)
        ]

    def _lines(self, fit: Fit, at: int) -> dict[str, list[str]]:
        lines = {}
        numbers = zip(term_names(fit), fit.table.tolist(), self._spreads(fit, at), strict=True)
        for name, (estimate, _, statistic, p_value), spread in numbers:
            if math.isnan(estimate):
                continue
            texts = {
                "c": self.figures(estimate),
                "s": spread and f"({spread})",
                "t": f"t = {self.figures(statistic)}",
                "p": f"p = {self.figures(p_value, upward=True)}",
            }
            starred = re.findall(r"([cstp])\*", self.report)
            texts |= {letter: texts[letter] + self.stars(p_value) for letter in starred}
            if self.single_row and "s" in self.report:
                texts["c"] = f"{texts['c']} {texts['s']}"
            lines[name] = [texts[letter] for letter in self._letters]
        return lines

    @property
    def _letters(self) -> list[str]:
        return re.findall("[ctp]" if self.single_row else "[cstp]", self.report)

    def terms(self, fits: Sequence[Fit], names: Sequence[str], labels: Sequence[str]) -> list[Row]:
        columns, rows = [self._lines(fit, at) for at, fit in enumerate(fits)], []
        for name, label in zip(names, labels, strict=True):
            for line in range(len(self._letters)):
                cells = [column[name][line] if name in column else "" for column in columns]
                rows.append(row_of("term", label * (not line and "v" in self.report), cells))
            rows += [row_of("gap", "", [""] * len(fits))] * self.spaced
        return rows

    def measures(self, fits: Sequence[Fit], labels: Mapping[str, str], df: bool) -> list[Row]:
        def cell(code: str, measure: Measure) -> str:
            text = (self.figures.whole if code == "n" else self.figures)(measure.value)
            text += self.stars(measure.p_value)
            if not math.isnan(measure.standard_error):
                text += f"  ({self.figures(measure.standard_error)})"
            return text

        rows = []
        for code, label in labels.items():
            measures = [fit.measures.get(code, Measure(math.nan)) for fit in fits]
            counts = ["; ".join(f"{count:.0f}" for count in one.df) for one in measures]
            remarks = [f" (df = {count})" * (df and count != "") for count in counts]
            given = [remark for remark in remarks if remark]
            # Degrees of freedom that several fits share are given once.
            if len(given) > 1 and len(set(given)) == 1:
                label, remarks = label + given[0], [""] * len(fits)
            cells = [
                cell(code, one) + remark for one, remark in zip(measures, remarks, strict=True)
            ]
            rows += [row_of("measure", label, cells)] * any(cells)
        return rows


def heading_parts(fits: Sequence[Fit], own: Headings, style: Style) -> dict[str, list[Row | Rule]]:
    def runs(keys: Sequence[object]) -> list[tuple[Fit, int]]:
        groups = groupby(range(len(fits)), keys.__getitem__ if own.merge else None)
        return [(fits[run[0]], len(run)) for run in (list(group) for _, group in groups)]

    parts: dict[str, list[Row | Rule]] = {}
    if own.caption:
        parts["l"] = [Row("caption", "", [Span(own.caption, len(fits))]), "~"]
    if own.show_responses:
        responses = runs([fit.response for fit in fits])
        names = relabelled([fit.response for fit, _ in responses], own.responses)
        spans = [Span(name, count) for name, (_, count) in zip(names, responses, strict=True)]
        parts["d"] = [Row("heading", "", spans)]
    if len({fit.kind for fit in fits}) > 1 if own.show_kinds is None else own.show_kinds:
        kinds = runs([(fit.response, fit.kind) for fit in fits])
        upper, lower = (
            [Span(style.kind_format % fit.kind[line], count) for fit, count in kinds]
            for line in (0, 1)
        )
        parts["m"] = [Row("heading", "", upper)]
        parts["m"] += [Row("subheading", "", lower)] * any(fit.kind[1] for fit in fits)
    if own.labels:
        parts["c"] = [Row("subheading", "", _label_spans(own.labels, own.label_widths, len(fits)))]
    if len(fits) > 1 and own.show_numbers is not False:
        parts["#"] = [
            row_of("numbers", "", [style.number_format % (at + 1) for at in range(len(fits))])
        ]
    if own.objects:
        parts["b"] = [row_of("numbers", "", [escaped(name) for name in own.objects])]
    for part in (parts.get(letter, []) for letter in "dmc#"):
        for at, row in enumerate(part):
            assert isinstance(row, Row)
            spans = [Span(style.heading_format % text, count) for text, count in row.spans]
            part[at] = row._replace(spans=spans)
    return parts


def _label_spans(labels: Character, widths: Sequence[int], count: int) -> list[Span]:
    spans: list[Span] = []
    for label, width in zip(
        [*labels.tolist(), *[""] * count], [*widths, *[1] * count], strict=False
    ):
        if room := count - sum(span.columns for span in spans):
            spans.append(Span(label or "", min(width, room)))
    return spans


def laid_out(parts: Mapping[str, Sequence[Row | Rule]], layout: str) -> list[Row | Rule]:
    """The parts in the order of their letters. A rule after another needs a `!` to be drawn."""
    lines: list[Row | Rule] = []
    for letter, insists in re.findall("(.)(!?)", layout):
        if letter not in "-=":
            lines += parts.get(letter, ())
        elif insists or not lines or lines[-1] not in ("-", "="):
            lines.append("-" if letter == "-" else "=")
    return lines
