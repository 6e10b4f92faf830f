"""Making factors and changing their levels."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlite.errors import RError, did_you_mean
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame, Dots, Integers
from rlite.library.base.frames.data_frames import joined_labels
from rlite.library.base.time.time_conversion import as_column_of_times
from rlite.numerics.arrays import Indices
from rlite.values import (
    NULL,
    Atomic,
    Character,
    Double,
    Integer,
    List,
    Logical,
    Value,
    check_length,
)
from rlite.values.attributes import SHAPE, describe
from rlite.values.coercion import as_character, coerce
from rlite.values.factors import (
    as_factor,
    codes_in_levels,
    codes_of,
    drop_unused_levels,
    is_factor,
    levels_of,
    make_factor,
    sorted_groups,
)
from rlite.values.grouping import distinct
from rlite.values.partitions import by_sorted_keys, crossed
from rlite.values.vectors import common_length


def categories(x: Value, role: str = "x") -> Atomic:
    """A value that is to be grouped by, or an error that says why it cannot be."""
    if isinstance(x, Atomic):
        return x
    if x is NULL:
        return Character.of(())
    hint = " Pick one column with $ or [[ ]]." if isinstance(x, List) else ""
    raise RError(f"'{role}' must be an atomic vector", f"It is {describe(x)}.{hint}")


def factor_of(ctx: Context, value: Value, role: str = "x") -> Integer:
    """`as.factor`. The levels of dates and the like are what `as.character` makes of them."""
    x = categories(as_column_of_times(ctx, value), role)
    if is_factor(x) or "class" not in x.attrs:
        return as_factor(x)
    codes, values = sorted_groups(x)
    labels = _labels(ctx, values.with_attrs(x.without_attrs(*SHAPE).attrs))
    return relabelled(make_factor(codes, labels), labels).with_names(x.names)


def _labels(ctx: Context, x: Value) -> Character:
    return as_character(ctx.apply("as.character", x) if x.classes and not is_factor(x) else x)


def recoded(factor: Integer, places: Indices, levels: Character) -> Integer:
    """The factor with each old level moved to a place among new levels, or to NA by -1."""
    data = make_factor(np.append(places, -1).take(codes_of(factor)), levels).data
    return Integer(data, {**factor.attrs, "levels": levels})


def relabelled(factor: Integer, labels: Character, keep_na: bool = False) -> Integer:
    """The factor with a new label for each level. Levels that share a label merge."""
    levels = distinct(labels if keep_na else labels.take(np.flatnonzero(~labels.is_na())))[1]
    if len(levels) == len(labels):
        return factor.with_attr("levels", levels)
    return recoded(factor, codes_in_levels(labels, levels), levels)


def with_levels(factor: Integer, levels: Character) -> Integer:
    """The same labels under another set of levels. Those that it lacks become NA."""
    changed = recoded(factor, codes_in_levels(levels_of(factor), levels), levels)
    if levels.has_na():
        changed.data[factor.is_na()] = levels.is_na().argmax() + 1
    return changed.without_attrs("contrasts")


def with_na_level(factor: Integer) -> Integer:
    levels = levels_of(factor)
    return with_levels(factor, levels if levels.has_na() else Character.of([*levels.data, None]))


def without_levels(factor: Integer, excluded: Value) -> Integer:
    levels = levels_of(factor)
    kept = np.flatnonzero(codes_in_levels(levels, as_character(excluded)) < 0)
    return factor if len(kept) == len(levels) else with_levels(factor, levels.take(kept))


@builtin("factor")
def factor(
    ctx: Context,
    x: Value = NULL,
    levels: Value | None = None,
    labels: Value | None = None,
    exclude: Value | None = None,
    ordered: bool | None = None,
) -> Integer:
    """A vector of categories. The levels are its sorted values, unless they are given.

    > factor(c("low", "high", "low"), levels = c("low", "high"))
    > factor(c(0, 1, 1), labels = c("auto", "manual"))
    """
    excluded = (exclude or NULL) if ctx.supplied("exclude") else Logical.missing(1)
    x = as_column_of_times(ctx, x)
    if isinstance(x, Integer) and isinstance(levels, Double) and not x.classes:
        x = coerce(x, Double)  # As text, 100000L is not 1e+05.
    result = factor_of(ctx, x)
    if levels is not None or ctx.supplied("levels"):
        result = with_levels(result, _distinct_levels(_labels(ctx, levels or NULL), labels))
    else:
        result = drop_unused_levels(result) if is_factor(x) else result
        if ctx.supplied("exclude") and result.has_na():
            result = with_na_level(result)
    if ctx.supplied("exclude") or levels_of(result).has_na():
        result = without_levels(result, excluded)
    if labels is not None:
        if levels is not None and len(labels) == len(levels) > len(levels_of(result)):
            labels = _labels(ctx, labels).take(_first_places(_labels(ctx, levels), result))
        result = relabelled(result, _all_labels(_labels(ctx, labels), result), keep_na=True)
    is_ordered = x.inherits("ordered") if ordered is None else ordered
    plain = Integer(result.data, {"levels": levels_of(result)}).with_names(x.names)
    return plain.with_class(*["ordered"] * is_ordered, "factor")


def _distinct_levels(levels: Character, labels: Value | None) -> Character:
    codes, values = distinct(levels)
    if len(values) < len(levels) and labels is None:
        repeat = int(np.flatnonzero(codes != np.arange(len(codes)))[0])
        raise RError(
            f"factor level [{repeat + 1}] is duplicated",
            f"'{levels.strings()[repeat]}' is given twice; unique() removes repeats.",
        )
    return values


def _first_places(levels: Character, factor: Integer) -> Indices:
    given = levels.tolist()
    places = dict(zip(reversed(given), reversed(range(len(given))), strict=True))
    return np.array([places[level] for level in levels_of(factor).tolist()], dtype=np.intp)


def _all_labels(labels: Character, factor: Integer) -> Character:
    levels = levels_of(factor)
    if len(labels) == len(levels):
        return labels
    if len(labels) != 1:
        raise RError(
            f"invalid 'labels'; length {len(labels)} should be 1 or {len(levels)}",
            f"The levels are: {', '.join(levels.strings()[:20])}.",
        )
    return Character.of(f"{labels.strings()[0]}{at + 1}" for at in range(len(levels)))


@builtin("ordered")
def ordered(ctx: Context, x: Value = NULL, *, dots: Dots) -> Value:
    """A factor whose levels have an order. The other arguments are those of `factor`.

    > ordered(c("mild", "none"), levels = c("none", "mild", "severe"))
    """
    return ctx.invoke("factor", [x, *dots.values, Logical.of(True)], ["", *dots.names, "ordered"])


@builtin("as.factor")
def as_factor_(ctx: Context, x: Value) -> Integer:
    """A factor as it is, or the factor of any other vector.

    > as.factor(c(10, 9, 10))
    """
    return factor_of(ctx, x)


@builtin("as.ordered")
def as_ordered(ctx: Context, x: Value) -> Value:
    """An ordered factor as it is, or the ordered factor of any other vector.

    > as.ordered(c(2, 1, 2))
    """
    return x if x.inherits("ordered") else ctx.apply("factor", x, ordered=True)


@builtin("is.factor")
def is_factor_(x: Value) -> bool:
    """Whether a value is a factor.

    > is.factor(iris$Species)
    """
    return is_factor(x)


@builtin("is.ordered")
def is_ordered(x: Value) -> bool:
    """Whether a value is an ordered factor.

    > is.ordered(iris$Species)
    """
    return x.inherits("ordered")


@builtin("levels", generic=True)
def levels(x: Value) -> Value:
    """The labels of a factor's categories.

    > levels(iris$Species)
    """
    return x.attrs.get("levels", NULL)


@builtin("nlevels")
def nlevels(x: Value) -> int:
    """The number of levels of a factor; 0 for anything else.

    > nlevels(iris$Species)
    """
    return len(levels(x))


@builtin("levels<-", generic=True)
def set_levels(ctx: Context, x: Value, value: Value) -> Value:
    """Rename the levels. Levels given one name merge; a list gives the old levels of each new one.

    > size <- factor(c("s", "m", "l"))
    > levels(size) <- list(small = "s", big = c("m", "l"))
    """
    if not is_factor(x):
        return x.with_attr("levels", value)
    old = levels_of(x)
    if isinstance(value, List):
        new = {text: name for name, olds in value.pairs() for text in as_character(olds).tolist()}
        names = distinct(Character.of(value.name_list()))[1]
        return recoded(x, codes_in_levels(Character.of(map(new.get, old.tolist())), names), names)
    if len(value) < len(old):
        raise RError(
            "number of levels differs", f"There are {len(value)} names for {len(old)} levels."
        )
    return relabelled(x, _labels(ctx, value))


@builtin("droplevels", method="factor")
def droplevels(ctx: Context, x: Atomic, exclude: Value = NULL) -> Integer:
    """A factor without the levels that do not occur, and without those in `exclude`.

    > droplevels(iris$Species[1:3])
    """
    return without_levels(drop_unused_levels(factor_of(ctx, x)), exclude)


@builtin("droplevels", method="data.frame")
def droplevels_of_frame(
    ctx: Context, x: DataFrame, except_: Integers | None = None, exclude: Value = NULL
) -> List:
    """A data frame whose factors, but for the columns numbered in `except`, lose unused levels.

    > levels(droplevels(head(iris))$Species)
    """
    spared = [] if except_ is None else except_.tolist()
    columns = [
        droplevels(ctx, column, exclude) if is_factor(column) and number not in spared else column
        for number, column in enumerate(x.items, start=1)
    ]
    return List(columns, x.attrs)


@builtin("addNA")
def add_na(ctx: Context, x: Value, ifany: bool = False) -> Integer:
    """A factor in which NA is a level, so that tables count it.

    > addNA(factor(c("a", NA)))
    """
    result = factor_of(ctx, x)
    return result if ifany and not result.has_na() else with_na_level(result)


@builtin("gl")
def gl(
    ctx: Context,
    n: int,
    k: int,
    length: int | None = None,
    labels: Atomic | None = None,
    ordered: bool = False,
) -> Integer:
    """A factor of `n` levels, each repeated `k` times, for a balanced design.

    > gl(2, 3, labels = c("control", "treated"))
    """
    names = _labels(ctx, labels or Integer.of(np.arange(1, check_length(n) + 1)))
    if n < 1 or k < 1 or len(names) < n:
        raise RError("'n' and 'k' must be positive, with a label for each of the 'n' levels")
    positions = np.arange(check_length(n * k if length is None else length))
    return make_factor(positions // k % n, names, ordered)


@builtin("interaction")
def interaction(
    ctx: Context, dots: Dots, drop: bool = False, sep: str = ".", lex_order: bool = False
) -> Integer:
    """The factor whose levels are the combinations of the levels of several.

    > interaction(c("a", "b"), c("x", "y"))
    """
    given = dots.values
    if len(given) == 1 and isinstance(given[0], List):
        given = given[0].items
    return interaction_of([factor_of(ctx, x) for x in given], drop, sep, lex_order)


def interaction_of(
    factors: Sequence[Integer], drop: bool = False, separator: str = ".", lexical: bool = False
) -> Integer:
    if not factors:
        raise RError("No factors specified")
    rows = common_length(*factors)
    factors = [x.recycled(rows).with_attrs(x.without_attrs("names").attrs) for x in factors]
    slowest_first = factors if lexical else factors[::-1]
    if drop:
        groups = by_sorted_keys(slowest_first, drop_na=True)
        parts = [levels_of(x).take(codes_of(x.take(groups.first))).strings() for x in factors]
        labels = [separator.join(row) for row in zip(*parts, strict=True)]
    else:
        groups = crossed(slowest_first[::-1])
        labels = joined_labels([levels_of(x) for x in factors], separator, lexical)
    names = Character.of(labels)
    return relabelled(make_factor(groups.codes, names), names)


@builtin("relevel", method="default")
def relevel(x: Value, ref: Atomic) -> Integer:
    """A factor with one level, given by name or number, moved to the front as the baseline.

    > relevel(iris$Species, ref = "virginica")[1]
    """
    if not is_factor(x):
        raise RError(
            "'relevel' only for (unordered) factors", f"It is {describe(x)}; use factor() first."
        )
    if x.inherits("ordered"):
        raise RError("'relevel' only for unordered factors")
    if len(ref) != 1:
        raise RError("'ref' must be of length one")
    names, key = levels_of(x).tolist(), as_character(ref).strings()[0]
    if isinstance(ref, Character) or is_factor(ref):
        if key not in names:
            hint = did_you_mean(key, levels_of(x).strings())
            raise RError(f"'{key}' must be an existing level", hint)
        place = names.index(key)
    elif 1 <= ref.data[0] <= len(names):
        place = int(ref.data[0]) - 1
    else:
        raise RError(f"ref = {key} must be in 1L:{len(names)}", f'For the level, write "{key}".')
    return with_levels(x, Character.of([names.pop(place), *names]))
