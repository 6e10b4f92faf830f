"""The section of predictions, with both intervals and a mark on each extrapolation."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from rlite.numerics.arrays import Floats, Indices, Mask
from rlite.numerics.design import Design
from rlite.render.views import View
from rlite.report.layout import section, table
from rlite.report.phrases import datum, figure, listed, one_line, with_unit
from rlite.report.subject import LEVEL, Subject
from rlite.values import Value
from rlite.values.coercion import doubles
from rlite.values.frame_indexing import rows_of

# The second choice is for values that are mostly tied.
_TYPICAL_RANKS = np.array([[0.1, 0.5, 0.9], [0, 0.5, 1]])
_MOST_GROUPS, _MOST_PLACES = 12, 3


class Targets(NamedTuple):
    """Where to predict: the design and the offset there, and the columns that gave them."""

    design: Design
    offset: Floats | None
    columns: Mapping[str, Value]


def predictions(subject: Subject, given: Targets | None) -> View:
    at = given or _typical(subject)
    fit, y = subject.fit, subject.variable(0)
    means = fit.solution.predict(at.design) + (0 if at.offset is None else at.offset)
    weight = float(np.median(subject.weights[subject.used]))
    variances = fit.solution.unscaled_variances(at.design)
    near, far = (
        fit.critical_value(LEVEL) * fit.sigma * np.sqrt(variances + own) for own in (0, 1 / weight)
    )
    numbers = np.array([means, means - near, means + near, means - far, means + far])
    if y.logged:
        numbers, y = y.logged[0] ** numbers, y.logged[1]
    texts = [_texts(*row) for row in numbers.T]
    places = {one_line(name): _spelled(subject, name, x) for name, x in at.columns.items()}
    outside = _outside(subject, at)
    unusual = _unusual(subject, variances) & ~np.any([*outside.values(), variances < 0], axis=0)
    marks = [
        "extrapolated" if any(mask[row] for mask in outside.values()) else "unusual" * bool(odd)
        for row, odd in enumerate(unusual)
    ]
    example = marks.index("") if given and "" in marks else 0 if given else len(marks) // 2
    where = [
        f"{name} = {with_unit(column[example], subject.units.get(name, ''))}"
        for name, column in places.items()
    ]
    low, high = subject.limits(y) if fit.offset is None else (-1, 1)
    fields = {
        **subject.fields,
        "y": y.name,
        "case": example + 1,
        "is_chosen": given is not None,
        "is_logged": y.name != subject.variable(0).name,
        "weight": datum(weight),
        "where": listed(where) if len(where) <= _MOST_PLACES else "",
        "example": [
            with_unit(text, y.unit if end % 2 == 0 else "")
            for end, text in enumerate(texts[example])
        ],
        "outside": _spans(subject, outside),
        "has_unusual": bool(unusual.any()),
        "goes_negative": low >= 0 and high > 0 and bool((numbers[3] < 0).any()),
    }
    return section("predictions", fields, {"table": _table(subject, y.title, places, texts, marks)})


def _texts(mean: float, *ends: float) -> list[str]:
    """A prediction and its two intervals, each with the digits that its width calls for."""
    near, far = (ends[1] - ends[0]) / 3, (ends[3] - ends[2]) / 3
    return [*map(figure, (mean, *ends), (near, near, near, far, far))]


def _table(
    subject: Subject,
    title: str,
    places: Mapping[str, list[str]],
    texts: list[list[str]],
    marks: list[str],
) -> View:
    results = [(f"Predicted {title}", [row[0] for row in texts])]
    if subject.can_test:
        results.append(("95% confidence", [f"{row[1]} to {row[2]}" for row in texts]))
        results.append(("95% prediction", [f"{row[3]} to {row[4]}" for row in texts]))
    columns = [*places.items(), *results]
    if not 0 < len(places) <= _MOST_PLACES:
        # After many columns the results would be out of sight.
        columns = [("Case", [str(row + 1) for row in range(len(texts))]), *results, *places.items()]
    if any(marks):
        columns.append(("Note", marks))
    headers, cells = zip(*columns, strict=True)
    return table(headers, list(zip(*cells, strict=True)), words=any(marks))


def _typical(subject: Subject) -> Targets:
    rows, offset = _typical_rows(subject), subject.fit.offset
    columns = {name: rows_of(x, subject.data_rows(rows) - 1) for name, x in subject.columns.items()}
    design = subject.fit.design.take(rows)
    return Targets(design, None if offset is None else offset[rows], columns)


def _typical_rows(subject: Subject) -> Indices:
    """A row of each group, or else rows that are low, middling and high."""
    used = subject.used
    if subject.kind == "groups":
        firsts = np.unique(subject.factor.codes[used], return_index=True)[1]
        return used[firsts[:_MOST_GROUPS]]
    key = (subject.x.values if subject.kind in ("line", "curve") else subject.fitted)[used]
    for shares in _TYPICAL_RANKS:
        ranks = (shares * (len(key) - 1)).round().astype(np.intp)
        chosen = np.argpartition(key, ranks)[ranks]
        distinct = np.unique(key[chosen], return_index=True)[1]
        if len(distinct) == len(shares):
            break
    rows: Indices = used[chosen[distinct]]
    return rows


def _spelled(subject: Subject, name: str, column: Value) -> list[str]:
    x = subject.numeric_input(name)
    if x is None:
        return [one_line(text) for text in subject.spell(column)]
    return [x.bare(number, 7) for number in doubles(column)]


def _outside(subject: Subject, at: Targets) -> dict[str, Mask]:
    """For each numeric column, which targets lie beyond the values that the fit saw."""
    masks = {}
    for name, column in at.columns.items():
        if x := subject.numeric_input(name):
            low, high = subject.limits(x)
            masks[name] = (doubles(column) < low) | (doubles(column) > high)
    return {name: mask for name, mask in masks.items() if mask.any()}


def _spans(subject: Subject, outside: Mapping[str, object]) -> list[tuple[str, str]]:
    inputs = filter(None, map(subject.numeric_input, outside))
    return [(x.name, x.span(*subject.limits(x))) for x in inputs]


def _unusual(subject: Subject, variances: Floats) -> Mask:
    """Targets that combine ordinary values in a way that lies beyond every row of the fit."""
    if subject.kind != "several":
        return np.zeros(len(variances), dtype=bool)
    own = subject.fit.leverage[subject.used] / subject.weights[subject.used]
    return variances > float(own.max()) * (1 + 1e-9)
