"""What a fit's coefficients stand for: which columns are aliased, and each level's own value."""

from __future__ import annotations

from fractions import Fraction
from itertools import product

import numpy as np

from rlite.formula.encoding import Part
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Unsupported
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.modelling.influence import AnyModel, single_cases
from rlite.library.stats.modelling.models import Model
from rlite.numerics.arrays import Floats
from rlite.numerics.rounding import zap_small
from rlite.render.alignment import align
from rlite.render.elements import format_numbers
from rlite.render.table import Column, Table
from rlite.values import NA_REAL, Character, Double, List, Value, check_length
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix, to_r

_LARGEST_DENOMINATOR = 2000


@builtin("alias", method="lm")
def alias(object: AnyModel, complete: bool = True, partial: Unsupported = None) -> Value:
    """Each column that has no coefficient, as a combination of those that have one.

    > alias(lm(mpg ~ wt + hp + I(wt + hp), mtcars))
    """
    solution = single_cases(object).solution
    fields: dict[str, Value] = {"Model": object.frame.terms.formula.bare()}
    if complete and solution.rank < len(object.names):
        null_space = solution.null_space()
        null_space[0] -= solution.shift @ null_space
        combinations = -null_space[solution.kept].T
        rounded = zap_small(combinations.ravel(), 7).reshape(combinations.shape) + 0.0
        names = np.array(object.names, dtype=np.object_)
        table = matrix(rounded, np.delete(names, solution.kept), names[solution.kept])
        fractions = [str(_simplest(number)) for number in combinations.ravel("F").tolist()]
        fields["Complete"] = table.with_attr("fracs", to_r(fractions)).with_class("alias_table")
    return List.named(fields).with_class("listof")


def _simplest(number: float) -> Fraction:
    near = Fraction(number).limit_denominator(_LARGEST_DENOMINATOR)
    return near if abs(near - Fraction(number)) < 1e-7 else Fraction(number).limit_denominator()


@builtin("print", method="alias_table", visible=False)
def print_alias_table(ctx: Context, x: Double) -> Value:
    """Show how aliased columns depend on the others, in fractions."""
    texts = x.attrs.get("fracs")
    if isinstance(texts, Character) and len(texts) == len(x):
        cells = Character.of(align(texts.strings(), "right"))
        ctx.apply("print", cells.with_attrs(x.without_attrs("class", "fracs").attrs), quote=False)
    else:
        ctx.apply("print", x.without_attrs("class", "fracs"))
    return x


@builtin("dummy.coef", method="lm")
def dummy_coefficients(object: AnyModel, use_na: bool = False) -> Value:
    """The coefficients for every level of each factor, whatever the contrasts.

    > dummy.coef(lm(breaks ~ tension, warpbreaks))
    """
    solution, terms = single_cases(object).solution, object.frame.terms
    coefficients = solution.padded(solution.coefficients, NA_REAL if use_na else 0.0)
    if not object.encoding.levels:
        given = Double(solution.padded(solution.coefficients, NA_REAL))
        return List.of(given.elements(), object.names)
    fields: dict[str, Value] = {}
    if terms.has_intercept:
        fields["(Intercept)"] = Double.of(coefficients[:1], ["(Intercept)"])
    for term, label in enumerate(terms.labels):
        fields[label] = _by_level(object, term, coefficients)
    return List.named(fields).with_class("dummy_coef").with_attr("matrix", to_r(False))


def _by_level(model: Model[object], term: int, coefficients: Floats) -> Double:
    """A term's value at each combination of levels, with every numeric variable at 1."""
    encoding = model.encoding
    columns = np.flatnonzero(np.equal(encoding.assign, term + 1))
    factors = [at for at in encoding.terms.members[term] if at in encoding.levels]
    if not factors:
        return Double.of(coefficients[columns], [model.names[at] for at in columns])
    levels = [encoding.levels[at].strings() for at in reversed(factors)]
    values = np.zeros(check_length(np.prod([len(one) for one in levels], dtype=float)))
    for column in columns:
        coding = _coding(encoding.parts[column])
        values += np.where(coding == 0, 0.0, coefficients[column] * coding)
    return Double.of(values, [":".join(reversed(cell)) for cell in product(*levels)])


def _coding(parts: tuple[Part, ...]) -> Floats:
    coding: Floats = np.ones(1)
    for part in parts:
        if part.table is not None:
            coding = np.outer(part.table[1:], coding).ravel()
    return coding


@builtin("print", method="dummy_coef", visible=False)
def print_dummy_coefficients(ctx: Context, x: List) -> Value:
    """Show each term's coefficients under the levels that they belong to."""
    settings, labels, rows = print_settings(ctx), [], []
    for name, values in x.pairs():
        labels.append(f"{name}: ")
        if len(values) > 1:
            labels.append("")
            rows.append(values.name_list())
        rows.append(align(format_numbers(doubles(values), settings), "right"))
    width = max(map(len, rows), default=0)
    columns = [[row[at] if at < len(row) else "" for row in rows] for at in range(width)]
    ctx.write("Full coefficients are \n")
    table = [Column("", cells) for cells in columns]
    ctx.show(Table([f"{label:<{len(label) + 2}}" for label in labels], table, settings.width))
    return x
