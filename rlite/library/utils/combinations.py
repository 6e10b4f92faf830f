"""Listing the combinations of some elements."""

import itertools
import math

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, LazyDots
from rlite.library.base.apply.iteration import call_each
from rlite.library.base.vectors.selection import pick
from rlite.library.base.vectors.sequences import seq_len
from rlite.values import Function, List, Value, Vector, check_length
from rlite.values.attributes import is_numeric
from rlite.values.coercion import doubles
from rlite.values.combining import concatenate
from rlite.values.conversion import shaped
from rlite.values.environments import box
from rlite.values.factors import is_factor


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
    if len(x) == 1 and is_numeric(x) and doubles(x)[0] > 0 and not doubles(x)[0] % 1:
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
