"""Updating lists, and listing combinations."""

import itertools
import math

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, LazyDots
from rlite.library.base.apply.iteration import call_each
from rlite.library.base.vectors.selection import pick
from rlite.library.base.vectors.sequences import seq_len
from rlite.values import Character, Function, List, Value, Vector, check_length
from rlite.values.attributes import is_numeric
from rlite.values.coercion import doubles
from rlite.values.combining import concatenate
from rlite.values.conversion import shaped
from rlite.values.environments import box
from rlite.values.factors import is_factor


@builtin("modifyList")
def modify_list(ctx: Context, x: List, val: List, keep_null: bool = False) -> Value:
    """A list with the named elements of another put in. Inner lists are updated in turn.

    An element that is NULL removes its namesake, unless `keep.null` is TRUE.

    > modifyList(list(a = 1, b = 2), list(b = NULL, c = 3))
    """
    result: Value = x
    for name, item in val.pairs():
        if isinstance(old := x.get(name), List) and isinstance(item, List):
            item = modify_list(ctx, old, item, keep_null)
        if name and keep_null:
            result = ctx.apply("[<-", result, name, value=List([item]))
        elif name:
            result = ctx.apply("[[<-", result, name, value=item)
    return result


@builtin("combn")
def combn(
    ctx: Context,
    x: Vector,
    m: int,
    FUN: Function | None = None,
    simplify: bool = True,
    *,
    dots: LazyDots,
) -> Value:
    """Every way to pick `m` of the elements, as columns, or a function of each.

    A single number stands for the numbers from 1 to it.

    > combn(c("a", "b", "c"), 2)
    """
    if FUN is None and dots.promises:
        raise RError(f"unused argument ({dots.names[0] or '...'})", "There is no FUN to take it.")
    if len(x) == 1 and is_numeric(x) and doubles(x)[0] > 0:
        x = seq_len(x)
    if not 0 <= m <= len(x):
        raise RError("m < 0" if m < 0 else "n < m", f"Cannot pick {m} of {len(x)} elements.")
    ways = math.lgamma(len(x) + 1) - math.lgamma(m + 1) - math.lgamma(len(x) - m + 1)
    check_length(m * np.exp(ways))
    count = math.comb(len(x), m)
    chosen = itertools.chain.from_iterable(itertools.combinations(range(len(x)), m))
    positions = np.fromiter(chosen, dtype=np.intp, count=count * m)
    if FUN is None and simplify:
        cells = shaped(x.take(positions), (m, count))
        return cells.with_attrs({**x.attrs, **cells.attrs}) if is_factor(x) else cells
    results = [pick(ctx, x, row) for row in positions.reshape(count, m)]
    results = results if FUN is None else list(map(box, call_each(ctx, FUN, results, dots)))
    if not simplify:
        return List(results)
    first, cells = results[0], concatenate(results)
    if len(cells) != len(first) * count:
        raise RError("the results differ in length", "Use simplify = FALSE.")
    return cells if len(first) == 1 else shaped(cells, (*(first.dim or (len(first),)), count))


@builtin("hasName")
def has_name(x: Value, name: Character) -> list[bool]:
    """Whether a list or vector has an element of exactly each name.

    > hasName(cars, c("speed", "spe"))
    """
    return [each in x.name_list() for each in name.strings()]
