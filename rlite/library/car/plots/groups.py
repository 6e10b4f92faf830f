"""Groups of points, as in the formula `y ~ x | group`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.interpreter.parameters import NO_LAZY_DOTS, Context, LazyDots, Promise
from rlite.library.graphics.coordinates import positions
from rlite.library.graphics.formula_data import FormulaData, formula_data
from rlite.numerics.arrays import Floats, Indices
from rlite.values import Call, Integer, Value
from rlite.values.factors import codes_of, levels_of
from rlite.values.partitions import Partition


class Groups(NamedTuple):
    """The rows of each group. Points that are not grouped are one group with no name."""

    title: str
    names: list[str]
    members: list[Indices]

    @staticmethod
    def of(ctx: Context, value: Value | None, title: str, count: int) -> Groups:
        if value is None:
            return Groups("", [], [np.arange(count)])
        if len(value) != count:
            raise RError(f"there are {len(value)} values of 'groups' for {count} points")
        factor = ctx.apply("factor", value)
        assert isinstance(factor, Integer)
        names = levels_of(factor).strings()
        if not names:
            raise RError("every value of 'groups' is missing")
        return Groups(title, names, list(Partition(codes_of(factor), len(names)).members))

    @staticmethod
    def crossing(ctx: Context, columns: Sequence[tuple[str, Value]], count: int) -> Groups:
        """The combinations of some variables, if there are any."""
        cells = ctx.apply("interaction", [x for _, x in columns], sep=":") if columns else None
        return Groups.of(ctx, cells, ":".join(name for name, _ in columns), count)

    @property
    def symbols(self) -> Indices:
        return np.arange(len(self.members)) % 25 + 1


def split_formula(formula: Call) -> tuple[Call, Value | None]:
    """A formula without its `| group`, and the group."""
    *left, right = formula.args or [formula]
    if isinstance(right, Call) and right.head == "|" and len(right.args) == 2:
        return formula.with_args([*left, right.args[0]]), right.args[1]
    return formula, None


def grouped_data(
    ctx: Context, formula: Call, data: Value | None, dots: LazyDots, subset: Promise | None
) -> tuple[FormulaData, Groups]:
    """The variables of a formula, and the groups that follow its `|` or are in `groups`."""
    plain, code = split_formula(formula)
    found = formula_data(ctx, plain, data, dots, subset)
    if not found.columns:
        raise RError("the formula has no variables")
    count = len(found.row_names)
    if code is None:
        return found, Groups.of(ctx, found.arguments.take("groups"), "groups", count)
    others = formula_data(ctx, formula.with_args([code]), data, NO_LAZY_DOTS, subset)
    return found, Groups.crossing(ctx, others.columns, count)


def variable_by_groups(found: FormulaData) -> tuple[str, Floats, Groups]:
    """The name and values of `y` in `~ y` or `y ~ a + b`, and the groups that the rest make."""
    if not found.columns:
        raise RError("the formula has no variables")
    (name, y), *others = found.columns
    return name, positions(y), Groups.crossing(found.arguments.ctx, others, len(y))
