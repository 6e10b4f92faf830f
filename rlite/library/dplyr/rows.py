"""The verbs that choose and sort rows."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame, LazyDots, Unsupported
from rlite.library.dplyr.columns import compute_columns, with_columns
from rlite.library.dplyr.masks import DataMask, mask_for, ungrouped_mask
from rlite.library.rlang.quosures import Quosure, capture_dots, unwrapped
from rlite.library.tibble.columns import numbered_repeats, starred_rows, take
from rlite.library.tibble.groups import columns_named, group_names, shaped_like
from rlite.numerics.arrays import Indices, Mask
from rlite.values import (
    Atomic,
    Call,
    Character,
    Integer,
    List,
    Logical,
    Promise,
    Symbol,
)
from rlite.values.attributes import describe
from rlite.values.conversion import from_array
from rlite.values.frames import row_names_of
from rlite.values.lazy import LazyText
from rlite.values.ordering import order_by
from rlite.values.partitions import key_ranks
from rlite.values.rows import equal_rows, row_keys


def chosen_rows(frame: List, positions: Indices) -> List:
    """Some rows, which keep names that are text and are otherwise numbered afresh."""
    labels = row_names_of(frame)
    rows: Atomic | int = len(positions)
    if isinstance(labels, Character) and frame.inherits("tbl_df"):
        rows = starred_rows(len(positions))
    elif isinstance(labels, Character):
        taken = labels.take(positions)
        rows = LazyText(len(taken), lambda: Character.of(numbered_repeats(taken.strings(""))))
    return shaped_like(frame, [(name, take(x, positions)) for name, x in frame.pairs()], rows)


def _all_hold(mask: DataMask, conditions: Sequence[tuple[str, Quosure]]) -> Mask:
    kept = np.ones(len(mask.groups.rows.codes), dtype=bool)
    for number, (name, quosure) in enumerate(conditions, start=1):
        if name:
            raise RError(
                "We detected a named input.",
                f"This usually means `=` for `==`. Did you mean `{name} == {quosure.label}`?",
            )
        flags = mask.for_rows(f"..{number}", quosure)
        if not isinstance(flags, Logical) or len(flags) != len(kept):
            raise RError(f"`..{number}` must be a logical vector, not {describe(flags)}.")
        kept &= flags.is_true()
    return kept


@builtin("filter")
@builtin("filter_out")
def filter_(
    ctx: Context,
    _data: DataFrame,
    dots: LazyDots,
    _by: Promise | None = None,
    _preserve: Unsupported = None,
) -> List:
    """The rows for which every condition is TRUE, within each group; `filter_out` gives the rest.

    > filter(mtcars, cyl == 4, mpg > 32)
    > filter_out(cars, speed > 4)
    """
    holds = _all_hold(mask_for(ctx, _data, _by), capture_dots(ctx, dots))
    return chosen_rows(_data, np.flatnonzero(holds != (ctx.generic == "filter_out")))


def sortable(key: Atomic, collate: bool = False) -> Atomic:
    """A key that sorts as dplyr has it: text by its code points, unless it is to be collated."""
    if not isinstance(key, Character) or collate:
        return key
    return from_array(np.where(key.is_na(), Integer.na, key_ranks(key, True)).astype(np.int32))


@builtin("arrange", snake_case=("_by_group",))
def arrange(
    ctx: Context, _data: DataFrame, dots: LazyDots, _by_group: bool = False, _locale: str = "C"
) -> List:
    """The rows sorted by some columns; `desc` reverses one. NA comes last.

    Capital letters come before all small ones, unless `.locale` is "en".

    > head(arrange(mtcars[1:2], desc(cyl), mpg), 3)
    """
    if _locale != "C" and not _locale.startswith("en"):
        raise RError(f'the locale "{_locale}" is not supported', 'Use "C" or "en".')
    mask = ungrouped_mask(ctx, _data)
    quosures = [Quosure(Symbol(name), ctx.env) for name in group_names(_data) if _by_group]
    keys: list[Atomic] = []
    directions: list[bool] = []
    for code, env in [*quosures, *(quosure for _, quosure in capture_dots(ctx, dots))]:
        is_descending = isinstance(code, Call) and code.head == "desc" and len(code.args) == 1
        quosure = unwrapped(code.args[0] if is_descending and isinstance(code, Call) else code, env)
        own = row_keys([mask.for_rows(quosure.label, quosure)])
        keys += [sortable(key, _locale != "C") for key in own]
        directions += [is_descending] * len(own)
    return chosen_rows(_data, order_by(keys, directions)) if keys else _data


@builtin("distinct", snake_case=("_keep_all",))
def distinct(ctx: Context, _data: DataFrame, dots: LazyDots, _keep_all: bool = False) -> List:
    """The first row for each combination of some columns, or of all of them.

    > distinct(ToothGrowth, supp, dose)
    """
    mask = ungrouped_mask(ctx, _data)
    made = compute_columns(mask, capture_dots(ctx, dots)) if len(dots) else _data.name_list()
    frame = with_columns(_data, mask.columns.items())
    names = [*(key for key in group_names(_data) if key not in made), *made]
    keys = with_columns(frame, columns_named(frame, names))
    return chosen_rows(frame if _keep_all else keys, equal_rows(keys).first)
