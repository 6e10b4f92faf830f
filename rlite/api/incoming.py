"""Python data as R values. Everything is copied, since R's values never change."""

from __future__ import annotations

import datetime
import os
import sys
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Protocol, TypeAlias, cast

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from rlite.api.labels import ZoneName, labels_from, row_names_from
from rlite.errors import RError
from rlite.files.arrow import from_arrow
from rlite.files.dates.vectors import make_dates
from rlite.numerics.threads import map_in_threads
from rlite.values import NA_REAL, NULL, Atomic, Character, Double, List, Value
from rlite.values.conversion import from_array, shaped, to_r
from rlite.values.factors import as_factor, make_factor
from rlite.values.frames import make_frame
from rlite.values.lazy import RowNumbers


class ArrowTable(Protocol):
    """A polars frame, a pyarrow table, or anything else that offers Arrow's stream interface."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Data: TypeAlias = pd.DataFrame | ArrowTable | Mapping[str, Any]

# From this many cells on, threads copy a table's columns sooner than one does.
_MANY_CELLS = 1_000_000
_EXACT_INTEGERS = 2.0**53


class Table:
    """Any kind of data frame, or a mapping of columns, of which nothing is converted yet."""

    def __init__(self, data: Data) -> None:
        self.index = _index_of(data)
        self._data = cast(Any, data)
        keys: list[Any]
        if isinstance(data, pd.DataFrame):
            keys = data.columns.tolist()
        elif isinstance(data, Mapping):
            keys = list(data)
        elif _is_polars(data, "DataFrame"):
            keys = list(self._data.schema)
        elif hasattr(data, "__arrow_c_stream__") and not hasattr(data, "dtype"):
            self._data = pa.table(data)
            keys = self._data.column_names
        else:
            raise RError(
                "'data' must be a data frame or a mapping of columns",
                f"It is a Python {type(data).__name__}.",
            )
        self._keys = keys
        self.names = [str(key) for key in keys]

    def to_frame(self, wanted: Collection[str] | None = None) -> List:
        """An R data frame of the columns that are `wanted`, or else of all."""
        places = [at for at, name in enumerate(self.names) if wanted is None or name in wanted]
        names = [self.names[at] for at in places]
        given = [self._column(at) for at in places]
        first = given or [self._column(at) for at in range(len(self.names))[:1]]
        rows = len(self.index) if self.index is not None else max(map(_length, first), default=0)
        if rows * len(given) < _MANY_CELLS:
            columns = list(map(to_vector, given, names))
        else:
            columns = map_in_threads(to_vector, given, names)
        for at, (name, column) in enumerate(zip(names, columns, strict=True)):
            if _length(given[at]) == 0 and len(column) == 1:
                rows = rows or 1
                columns[at] = column.recycled(rows).with_attrs(column.attrs)
            elif (height := (column.dim or (len(column),))[0]) != rows:
                raise RError(
                    "arguments imply differing number of rows",
                    f"'{name}' has {height} values, but the data have {rows} rows.",
                )
        row_names = RowNumbers(rows) if self.index is None else row_names_from(self.index)
        return make_frame(zip(names, columns, strict=True), row_names)

    def _column(self, at: int) -> Any:
        column = self._data[self._keys[at]]
        # A name that pandas has twice gives a frame.
        return self._data.iloc[:, at] if isinstance(column, pd.DataFrame) else column


def to_value(data: object, name: str = "value") -> Value:
    """The R value for any Python data. Errors call it by `name`."""
    if data is None:
        return NULL
    if isinstance(data, Value | str | float) or (
        isinstance(data, int) and abs(data) < _EXACT_INTEGERS
    ):
        return to_r(data)
    if isinstance(data, os.PathLike):
        return to_r(os.fsdecode(data))
    if hasattr(data, "__r_value__"):
        return cast(Value, data.__r_value__())
    if isinstance(data, pd.DataFrame | pa.Table) or _is_polars(data, "DataFrame"):
        return Table(cast(Data, data)).to_frame()
    if isinstance(data, Mapping):
        return List.named({str(key): to_value(item, str(key)) for key, item in data.items()})
    if isinstance(data, list | tuple) and not _are_alike(data):
        return List([to_value(item, name) for item in data])
    vector = to_vector(data, name)
    labels = row_names_from(data.index) if isinstance(data, pd.Series) else None
    return vector.with_names(labels) if isinstance(labels, Character) else vector


def to_vector(data: Any, name: str) -> Atomic:
    """One column, or a matrix, with no names."""
    if _is_polars(data, "Series"):
        return _from_polars(data, name)
    if isinstance(data, pa.ChunkedArray):
        return _from_arrow(data.unify_dictionaries().combine_chunks(), name)
    if isinstance(data, pa.Array):
        return _from_arrow(data, name)
    if pd.api.types.is_scalar(data):
        data = np.array([data]) if isinstance(data, np.generic) else [data]
    dtype = getattr(data, "dtype", None)
    if isinstance(dtype, pd.CategoricalDtype):
        factor = pd.Categorical(data)
        codes = factor.codes.astype(np.intp)
        return make_factor(codes, labels_from(factor.categories), bool(dtype.ordered))
    if isinstance(dtype, np.dtype) and data.ndim != 1:
        flat = to_vector(np.asanyarray(data).ravel("F"), name)
        return flat.with_attrs({**flat.attrs, **shaped(flat, data.shape or (1,)).attrs})
    if isinstance(dtype, np.dtype) and dtype.kind in "biuf" and not np.ma.isMA(data):
        array = data.to_numpy() if isinstance(data, pd.Series) else np.asarray(data)
        return _from_numbers(array, name)
    if dtype == np.dtype("datetime64[D]"):
        days = data.astype(np.float64)
        return make_dates(np.where(np.isnat(data), NA_REAL, days))
    vector = _from_arrow(_to_arrow(data, name), name)
    if vector.inherits("POSIXct"):
        return vector.with_attr("tzone", _zone_of(pd.Series(data).dtype))
    return vector


def _from_numbers(array: NDArray[Any], name: str) -> Atomic:
    if array.dtype.kind != "f":
        return _exact(from_array(array.copy()), name)
    numbers = Double(array.astype(np.float64))
    # To pandas, NaN is what is missing.
    if numbers.has_na():
        numbers.data[numbers.is_na()] = NA_REAL
    return numbers


def _from_arrow(array: pa.Array, name: str) -> Atomic:
    vector = from_arrow(array, name)
    return _exact(vector, name) if pa.types.is_integer(array.type) else vector


def _exact(integers: Atomic, name: str) -> Atomic:
    """Integers beyond 32 bits have become doubles, which would merge long identifiers."""
    if isinstance(integers, Double) and (np.abs(integers.data) >= _EXACT_INTEGERS).any():
        raise RError(
            f"'{name}' has integers that are too large for R to hold exactly",
            "Convert them to text if they are identifiers, or else to floats.",
        )
    return integers


def _from_polars(series: Any, name: str) -> Atomic:
    polars = sys.modules["polars"]
    if isinstance(series.dtype, polars.Enum):
        codes = series.to_physical().cast(polars.Int64).fill_null(-1).to_numpy()
        return make_factor(codes, Character.of(series.dtype.categories.to_list()))
    if isinstance(series.dtype, polars.Categorical):
        # The order of its codes is an accident of what the process has seen.
        return as_factor(_from_polars(series.cast(polars.String), name))
    vector = _from_arrow(series.to_arrow(), name)
    if isinstance(series.dtype, polars.Datetime):
        return vector.with_attr("tzone", _zone_of(series[:0].to_pandas().dtype))
    return vector


def _to_arrow(data: Any, name: str) -> pa.Array:
    if not isinstance(data, Sequence) and not hasattr(data, "dtype"):
        raise RError(f"'{name}' is a Python {type(data).__name__}, for which R has no value")
    try:
        array = pa.array(data) if np.ma.isMA(data) else pa.array(data, from_pandas=True)
    except (pa.ArrowException, TypeError, OverflowError) as error:
        raise RError(
            f"'{name}' is not all numbers, all text, all logical or all dates", f"{error}."
        ) from None
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _zone_of(dtype: object) -> Character:
    """A time with no zone reads the same in UTC. R cannot name a fixed offset, so it gets UTC."""
    if isinstance(dtype, pd.DatetimeTZDtype):
        name = getattr(dtype.tz, "key", None) or getattr(dtype.tz, "zone", None)
        return ZoneName(name or "UTC", dtype)
    if isinstance(dtype, np.dtype) and dtype.kind == "M":
        return ZoneName("UTC", dtype)
    return Character.of("UTC")


def _index_of(data: Data) -> pd.Index | None:
    if isinstance(data, pd.DataFrame):
        return data.index
    columns = data.items() if isinstance(data, Mapping) else ()
    indexes = {name: column.index for name, column in columns if isinstance(column, pd.Series)}
    return common_index(indexes)


def common_index(indexes: Mapping[str, pd.Index]) -> pd.Index | None:
    """The one index that several series have. R would pair their values by position."""
    first = next(iter(indexes), None)
    for name, index in indexes.items():
        if first is not None and not index.equals(indexes[first]):
            raise RError(
                f"'{name}' and '{first}' have different indexes",
                "Align them first or, to pair them by position, pass their .to_numpy().",
            )
    return None if first is None else indexes[first]


def _length(column: object) -> int:
    """The length of a column, or 0 for a single value."""
    return len(column) if pd.api.types.is_list_like(column) and hasattr(column, "__len__") else 0


def _are_alike(items: Sequence[object]) -> bool:
    """Whether items make an atomic vector rather than a list."""
    kinds = set(map(type, items)) - {type(None), type(pd.NA), type(pd.NaT)}
    families = (str, bool | np.bool_, int | float | np.number, datetime.date, datetime.timedelta)
    return any(all(issubclass(kind, family) for kind in kinds) for family in families)


def _is_polars(data: object, kind: str) -> bool:
    # Whoever holds polars data has imported polars.
    return "polars" in sys.modules and isinstance(data, getattr(sys.modules["polars"], kind))
