"""R values as Python data. Everything is copied, so the caller may change what it gets."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rlite.api.labels import ZoneName, index_from, text_index_from
from rlite.library.base.time.dates import zone_name_of
from rlite.library.base.time.time_spans import in_units
from rlite.numerics.arrays import Floats
from rlite.numerics.calendar import DAY
from rlite.values import NULL, Atomic, Character, Double, Integer, List, Logical, Value
from rlite.values.coercion import doubles
from rlite.values.factors import codes_of, is_factor, levels_of
from rlite.values.frames import is_frame, row_names_of
from rlite.values.lazy import RowNumbers


def to_python(value: Value, wrap: Callable[[Value], object]) -> Any:
    """The nearest Python data. `wrap` is given whatever has none, such as a fit or a function."""
    if value is NULL:
        return None
    if is_frame(value):
        return _frame(value, wrap)
    if isinstance(value, Atomic):
        return _from_atomic(value)
    if not isinstance(value, List) or value.classes:
        return wrap(value)
    items, names = [to_python(item, wrap) for item in value.items], value.name_list()
    if not items or not all(names):
        return pd.Series(items, names, object) if any(names) else items
    has_repeats = len(set(names)) < len(names)
    return pd.Series(items, names, object) if has_repeats else dict(zip(names, items, strict=True))


def _from_atomic(x: Atomic) -> Any:
    elements, dim = _elements(x), x.dim or (len(x),)
    if len(dim) > 1:
        return _from_array(x, np.asarray(elements).reshape(dim, order="F"))
    if x.names is not None:
        index = text_index_from(x.names) if x.dim else index_from(x.names)
        return pd.Series(elements, index, copy=False)
    if len(x) != 1:
        return elements
    element = elements[0]
    if not isinstance(element, float) and pd.isna(element):
        return None
    if x.inherits("Date"):
        return element.astype("datetime64[D]").item()
    return element.item() if isinstance(element, np.number | np.bool_) else element


def _from_array(x: Atomic, array: Any) -> Any:
    if array.ndim > 2 or "dimnames" not in x.attrs:
        return array
    rows, columns = x.dimnames
    row_index = text_index_from if x.inherits("table") else index_from
    index = None if rows is None else row_index(rows)
    return pd.DataFrame(array, index, None if columns is None else text_index_from(columns))


def _frame(frame: List, wrap: Callable[[Value], object]) -> pd.DataFrame:
    named = [pair for name, column in frame.pairs() for pair in _columns(name, column, wrap)]
    row_names = row_names_of(frame)
    index = index_from(RowNumbers(len(row_names)))
    table = pd.DataFrame(dict(enumerate(column for _, column in named)), index, copy=False)
    table.columns = pd.Index([name for name, _ in named])
    table.index = index_from(row_names)
    return table


def _columns(name: str, x: Value, wrap: Callable[[Value], object]) -> list[tuple[str, Any]]:
    """A column as pandas holds it. A matrix or a frame gives several, named as R prints them."""
    if is_frame(x):
        return [pair for key, part in x.pairs() for pair in _columns(f"{name}.{key}", part, wrap)]
    if not isinstance(x, Atomic):
        items = x.items if isinstance(x, List) else []
        return [(name, pd.Series([to_python(item, wrap) for item in items], dtype=object))]
    elements = _elements(x)
    if len(dim := x.dim or ()) != 2 or dim[1] == 1:
        return [(name, elements)]
    labels = x.dimnames[1]
    keys = labels.strings() if labels else range(1, dim[1] + 1)
    return [
        (f"{name}.{key}", elements[at * dim[0] : (at + 1) * dim[0]]) for at, key in enumerate(keys)
    ]


def _elements(x: Atomic) -> Any:
    """A flat numpy array or, for what numpy cannot hold, one of pandas' arrays."""
    if is_factor(x):
        return _categorical(x)
    if x.inherits("Date"):
        return _ticks(np.floor(doubles(x)) * DAY, 1).view("datetime64[s]")
    if x.inherits("POSIXct"):
        return _times(x)
    if x.inherits("difftime"):
        return pd.array(_ticks(in_units(x, "secs").data, 10**6).view("timedelta64[us]"))
    if isinstance(x, Logical):
        return pd.arrays.BooleanArray(x.is_true(), x.is_na()) if x.has_na() else x.is_true()
    if isinstance(x, Integer):
        numbers = x.data.astype(np.int64)
        return pd.arrays.IntegerArray(numbers, x.is_na()) if x.has_na() else numbers
    assert isinstance(x, Double | Character)
    return x.data.copy()


def _categorical(factor: Integer) -> pd.Categorical:
    levels = levels_of(factor)
    # pandas has no category for NA, so `addNA` gives one by that name.
    categories = pd.Index(levels.strings("<NA>")) if levels.has_na() else text_index_from(levels)
    return pd.Categorical.from_codes(codes_of(factor), categories, factor.inherits("ordered"))


def _times(x: Atomic) -> Any:
    times = pd.DatetimeIndex(_ticks(doubles(x), 10**6).view("datetime64[us]"))
    zone = x.attrs.get("tzone")
    if not isinstance(zone, ZoneName):
        return times.tz_localize("UTC").tz_convert(zone_name_of(x) or "UTC").array
    has_zone = isinstance(zone.source_dtype, pd.DatetimeTZDtype)
    exact = times.tz_localize("UTC") if has_zone else times
    restored = exact.astype(zone.source_dtype)
    # R code may have added fractions that the original unit cannot hold.
    return (restored if ((restored == exact) | exact.isna()).all() else exact).array


def _ticks(seconds: Floats, per_second: int) -> Any:
    """Whole numbers of a unit, with numpy's NaT for what is not finite."""
    known = np.isfinite(seconds)
    ticks = np.full(len(seconds), np.iinfo(np.int64).min)
    ticks[known] = np.round(seconds[known] * per_second)
    return ticks
