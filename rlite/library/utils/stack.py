"""Columns stacked into one, and taken apart again."""

from __future__ import annotations

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.frames.factors import relabelled
from rlite.library.base.frames.frame_scopes import subset
from rlite.values import Atomic, Call, Character, List, Promise, Value
from rlite.values.coercion import as_list
from rlite.values.combining import concatenate
from rlite.values.factors import drop_unused_levels, make_factor
from rlite.values.frames import make_frame
from rlite.values.partitions import Partition


@builtin("stack", method="default")
def stack(ctx: Context, x: Value, select: Promise | None = None, drop: bool = False) -> List:
    """The vectors of a list end to end in `values`, with the name of each one's source in `ind`.

    > stack(list(before = c(5, 6), after = c(7, 9)))
    """
    given = as_list(x if select is None else subset(ctx, x, select=select)).pairs()
    vectors = [(name, v) for name, v in given if isinstance(v, Atomic) and not v.classes]
    if not vectors:
        raise RError("at least one vector element is required")
    if not all(name for name, _ in vectors):
        raise RError("every element to stack needs a name")
    if len(vectors) < len(given):
        warn("non-vector elements will be ignored")
    names = Character.of([name for name, _ in vectors])
    sources = Partition.of_sizes([len(vector) for _, vector in vectors]).codes
    index = relabelled(make_factor(sources, names), names)
    values = concatenate([vector for _, vector in vectors])
    return make_frame({"values": values, "ind": drop_unused_levels(index) if drop else index})


@builtin("unstack", method="default")
def unstack(ctx: Context, x: List, form: Call | None = None) -> Value:
    """The values on the left of a formula, in one column for each group on its right.

    The first two columns serve if there is no formula. Groups of unequal size give a list.

    > head(unstack(PlantGrowth), 2)
    """
    sides = x.items[:2] if form is None else [ctx.apply("eval", side, x) for side in form.args]
    if len(sides) != 2:
        raise RError("'form' must be a two-sided formula")
    pieces = as_list(ctx.apply("split", *sides))
    return ctx.apply("as.data.frame", pieces) if len(set(map(len, pieces.items))) == 1 else pieces
