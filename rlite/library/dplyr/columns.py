"""The verbs that choose, rename, move and compute columns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal

from rlite.errors import RError, note
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, DataFrame, Dots, LazyDots
from rlite.library.base.time.time_conversion import spelled_if_time
from rlite.library.dplyr.across import computed
from rlite.library.dplyr.masks import DataMask, mask_for
from rlite.library.rlang.functions import as_function
from rlite.library.rlang.quosures import Quosure, capture, capture_dots
from rlite.library.tibble.columns import repaired, spliced
from rlite.library.tibble.groups import group_names, shaped_like, with_keys_renamed, without_spec
from rlite.library.tidyselect.selection import (
    Selection,
    select_dots,
    select_name,
    select_names,
    select_positions,
)
from rlite.values import NULL, Call, Character, List, Promise, Value
from rlite.values.attributes import set_attribute
from rlite.values.frames import height, make_frame, row_names_of


def with_columns(frame: List, columns: Iterable[tuple[str, Value]]) -> List:
    """The same rows with other columns."""
    if frame.inherits("tbl_df"):
        return shaped_like(without_spec(frame), columns, height(frame))
    # The attributes of a special kind of data frame, such as an anova table, describe its columns.
    model = frame if len(frame.classes) == 1 else make_frame({}).with_class(*frame.classes)
    return shaped_like(model, columns, row_names_of(frame))


def selected(frame: List, chosen: Selection) -> List:
    """The chosen columns under their new names, which the groups follow."""
    old = frame.name_list()
    new = repaired([name or old[at] for at, name in chosen.items()])
    frame = with_keys_renamed(frame, {old[at]: name for at, name in zip(chosen, new, strict=True)})
    return with_columns(frame, zip(new, map(frame.at, chosen), strict=True))


def with_keys(frame: List, chosen: Selection) -> Selection:
    names = frame.name_list()
    absent = [key for key in group_names(frame) if names.index(key) not in chosen]
    if absent:
        note(f"Adding missing grouping variables: {', '.join(f'`{key}`' for key in absent)}")
    return dict.fromkeys(map(names.index, absent), "") | chosen


@builtin("select")
def select(ctx: Context, _data: DataFrame, dots: LazyDots) -> List:
    """Some columns, chosen by name, position, range or helper. `new = old` renames.

    > select(head(iris, 2), kind = Species, starts_with("Petal"))
    """
    return selected(_data, with_keys(_data, select_dots(ctx, _data, dots)))


@builtin("rename")
def rename(ctx: Context, _data: DataFrame, dots: LazyDots) -> List:
    """All the columns, with some renamed by `new = old`.

    > rename(head(cars, 2), mph = speed)
    """
    chosen = select_dots(ctx, _data, dots)
    if "" in chosen.values():
        raise RError("All renaming inputs must be named.")
    return _renamed(_data, chosen)


def _renamed(frame: List, chosen: Selection) -> List:
    result = selected(frame, dict.fromkeys(range(len(frame)), "") | chosen)
    attrs = {**frame.attrs, **result.attrs, "row.names": row_names_of(frame)}
    return result.with_attrs(attrs).with_class(*frame.classes)


@builtin("rename_with")
def rename_with(
    ctx: Context, _data: DataFrame, _fn: Value, _cols: Promise | None = None, dots: Dots = NO_DOTS
) -> List:
    """All the columns, with some or all renamed by a function of their names.

    > rename_with(head(cars, 2), toupper)
    """
    old = _data.name_list() if _cols is None else select_names(ctx, _data, _cols)
    return renamed_by(ctx, _data, old, _fn, dots)


def renamed_by(ctx: Context, frame: List, old: list[str], function: Value, dots: Dots) -> List:
    new = ctx.forward(as_function(ctx, function), Character.of(old), dots=dots)
    if not isinstance(new, Character) or len(new) != len(old):
        raise RError(f"`.fn` must return a character vector of length {len(old)}.")
    renamed = dict(zip(old, new.strings(), strict=True))
    return _renamed(frame, {at: renamed.get(name, "") for at, name in enumerate(frame.name_list())})


@builtin("relocate")
def relocate(
    ctx: Context,
    _data: DataFrame,
    dots: LazyDots,
    _before: Promise | None = None,
    _after: Promise | None = None,
) -> List:
    """All the columns, with some moved to the front or beside another.

    > relocate(head(iris, 2), Species, .after = Sepal.Length)
    """
    return _moved(ctx, _data, select_dots(ctx, _data, dots), _before, _after)


def _moved(
    ctx: Context, frame: List, chosen: Selection, before: Promise | None, after: Promise | None
) -> List:
    befores, afters = (select_positions(ctx, frame, x) for x in (before, after))
    if befores and afters:
        raise RError("Can't supply both `.before` and `.after`.")
    place = max(afters) + 1 if afters else min(befores, default=0)
    if after and not afters and not befores and capture(ctx, after).code is not NULL:
        place = len(frame)
    rest = {at: "" for at in range(len(frame)) if at not in chosen}
    return selected(frame, {at: "" for at in rest if at < place} | chosen | rest)


@builtin("pull")
def pull(
    ctx: Context, _data: DataFrame, var: Promise | None = None, name: Promise | None = None
) -> Value:
    """One column as a vector: by default the last. A negative position counts from the right.

    > pull(head(chickwts, 2), weight, name = feed)
    """
    if not len(_data):
        raise RError("Can't extract a column from a data frame that has none.")
    column = _data.items[-1] if var is None else _pulled(ctx, _data, var)
    if name is None:
        return column
    return set_attribute(column, "names", spelled_if_time(ctx, _pulled(ctx, _data, name)))


def _pulled(ctx: Context, frame: List, choice: Promise) -> Value:
    code = choice.expression
    if isinstance(code, Call) and code.head == "-" and len(code.args) == 1:
        name = select_name(ctx, frame, Promise(code.args[0], choice.env, None))
        return frame.items[-1 - frame.name_list().index(name)]
    return frame.get(select_name(ctx, frame, choice)) or NULL


def compute_columns(mask: DataMask, arguments: Sequence[tuple[str, Quosure]]) -> list[str]:
    """Put each argument's value in the mask, and give the names of those that remain there.

    A data frame that has no name, such as `across` gives, is unpacked.
    """
    made = []
    for name, quosure in arguments:
        for given, label, value in computed(mask, name, quosure, mask.for_rows):
            for own, column in spliced(given, label, value):
                mask.assign(own, column)
                made.append(own)
    return [name for name in dict.fromkeys(made) if name in mask.columns]


@builtin("mutate")
def mutate(
    ctx: Context,
    _data: DataFrame,
    dots: LazyDots,
    _by: Promise | None = None,
    _keep: Literal["all", "used", "unused", "none"] = "all",
    _before: Promise | None = None,
    _after: Promise | None = None,
) -> List:
    """A data frame with columns added or changed, within each group. NULL removes a column.

    > mutate(head(women, 2), metres = height * 0.0254, square = metres^2)
    """
    mask = mask_for(ctx, _data, _by)
    made = compute_columns(mask, capture_dots(ctx, dots))
    result = with_columns(_data, mask.columns.items())
    if _before or _after:
        old = _data.name_list()
        new = {at: "" for at, name in enumerate(mask.columns) if name not in old}
        result = _moved(ctx, result, new, _before, _after)
    if _keep == "all":
        return result
    others = {"used": mask.used, "unused": set(mask.columns) - mask.used, "none": set()}[_keep]
    kept = {*made, *mask.key_names, *others}
    return with_columns(result, [pair for pair in result.pairs() if pair[0] in kept])


@builtin("transmute")
def transmute(ctx: Context, _data: DataFrame, dots: LazyDots) -> List:
    """Only the columns that are computed, after any that make the groups.

    > transmute(head(cars, 2), ratio = dist / speed)
    """
    mask = mask_for(ctx, _data)
    made = compute_columns(mask, capture_dots(ctx, dots))
    names = [*(key for key in mask.key_names if key not in made), *made]
    return with_columns(
        _data, [(name, mask.columns[name]) for name in names if name in mask.columns]
    )
