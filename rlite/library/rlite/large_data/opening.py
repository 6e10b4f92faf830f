"""Opening a dataset, and what can be asked of it without a model."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from functools import partial
from typing import Annotated, Literal, NoReturn, TypeAlias

import numpy as np

from rlite.errors import RError, did_you_mean
from rlite.files.datasets.discovery import find_files, format_of
from rlite.files.datasets.partitions import Dataset, Partition
from rlite.files.datasets.scheduling import Scheduler, at_hand
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import (
    NO_DOTS,
    Context,
    Dots,
    LazyDots,
    Strings,
    Unsupported,
    WrongKindError,
)
from rlite.numerics.arrays import Indices
from rlite.values import MISSING, NULL, Character, Double, Integer, List, Value
from rlite.values.coercion import as_character
from rlite.values.frame_indexing import rows_of
from rlite.values.frames import height, make_frame
from rlite.values.lazy import RowNumbers
from rlite.values.records import Record
from rlite.values.stacking import stack_columns
from rlite.values.subscripts import positions_of
from rlite.values.vectors import MAX_INTEGER, check_length


def _as_dataset(x: Value) -> Record[Dataset]:
    if not isinstance(x, Record) or not x.inherits("Dataset"):
        raise WrongKindError("a dataset as open_dataset() returned it")
    if added := [name for name in x.name_list() if name in x.edited]:
        raise RError(
            f"the column '{added[0]}' was assigned, but a dataset cannot be changed",
            "Write the transformation in the formula.",
        )
    return x


# The names of the list are the columns that are selected.
OpenDataset: TypeAlias = Annotated[Record[Dataset], _as_dataset]


def dataset_in(x: Value) -> tuple[Dataset, list[str]]:
    """The dataset behind a value, and the columns that are selected."""
    try:
        return _as_dataset(x).source, x.name_list()
    except WrongKindError as refusal:
        raise RError(f"the data must be {refusal.expected}") from None


def dataset_record(dataset: Dataset, columns: Sequence[str] | None = None) -> Record[Dataset]:
    """A dataset as R sees it: a list that has the columns' names, but refuses their values."""
    names = dataset.template.name_list() if columns is None else columns
    return Record(dataset, {name: partial(_refuse_column, name) for name in names}, "Dataset")


def _refuse_column(name: str, _: Dataset) -> NoReturn:
    raise RError(
        f"the column '{name}' is in a dataset, whose rows are not in memory",
        "lm(), cor(), cov(), head(), nrow() and names() work on a dataset. "
        f'To load columns that fit in memory, use as.data.frame(d["{name}"]).',
    )


def scheduler_of(ctx: Context) -> Scheduler:
    address = ctx.options.get("rlite.scheduler", NULL)
    if address is NULL:
        return Scheduler()
    if not isinstance(address, Character) or len(address) != 1 or address.has_na():
        raise RError("the option rlite.scheduler must be one address, or NULL for local threads")
    return Scheduler(address.strings()[0])


@builtin("open_dataset", snake_case=("hive_style", "unify_schemas"))
def open_dataset(
    ctx: Context,
    sources: Strings,
    schema: Unsupported = None,
    partitioning: Unsupported = None,
    hive_style: Unsupported = None,
    unify_schemas: Unsupported = None,
    format: Literal["parquet", "csv", "tsv"] | None = None,
) -> Value:
    """Open Parquet or CSV files as one table, without loading it, for `lm`, `cor` and `cov`.

    `sources` are files, folders, or patterns such as `"sales/*.parquet"`. A folder below them
    with a name such as `year=2024` gives a column. The work runs on local threads, or on the Dask
    cluster at `options(rlite.scheduler = ADDRESS)`.

    > try(summary(lm(price ~ size, open_dataset("sales/*.parquet"))), silent = TRUE)
    """
    if not sources or not all(sources):
        raise RError("'sources' must name a file, a folder or a pattern")
    files = find_files(sources, ctx.interpreter.directory, format)
    format = format or format_of(files)
    if format == "parquet":
        from rlite.files.datasets.parquet import ParquetFiles

        return dataset_record(ParquetFiles(files))
    from rlite.files.datasets.delimited import DelimitedFiles

    separator = "\t" if format == "tsv" else ","
    return dataset_record(DelimitedFiles(files, separator, scheduler_of(ctx)))


@builtin("print", method="Dataset", visible=False)
def print_dataset(ctx: Context, x: OpenDataset) -> Value:
    """Show the size of a dataset, and the class of each column."""
    dataset, names = x.source, x.name_list()
    rows = "" if dataset.height is None else f"{dataset.height:,} rows and "
    ctx.write(f"Dataset of {dataset.description}: {rows}{len(names):,} columns\n")
    for name in names:
        classes = as_character(ctx.apply("class", dataset.template.get(name)))
        ctx.write(f"{name}: {classes.strings()[0]}\n")
    return x


@builtin("dim", method="Dataset")
def dim(ctx: Context, x: OpenDataset) -> Value:
    """The numbers of rows and columns."""
    rows = x.source.height
    if rows is None:
        partitions = x.source.partitions(x.source.template.name_list()[:1])
        rows = scheduler_of(ctx).fold("Counting rows", partitions, _count, operator.add) or 0
    return (Integer if rows <= MAX_INTEGER else Double).of((rows, len(x)))


@builtin("dimnames", method="Dataset")
def dimnames(x: OpenDataset) -> Value:
    """No names for the rows, and those of the columns."""
    return List([NULL, x.names or NULL])


@builtin("[", method="Dataset")
def select_columns(x: OpenDataset, dots: LazyDots) -> Value:
    """Some of the columns, as `d[c("x", "y")]` or `d[, 1:3]`. They are still a dataset."""
    given = [one for one in dots.promises if one.expression is not MISSING]
    if any(dots.names) or len(dots.promises) > 2 or given != list(dots.promises[-1:]):
        raise _only_columns()
    names, chosen = x.name_list(), given[0].force()
    positions = positions_of(chosen, len(names), x.names)
    if len(unknown := np.flatnonzero(positions >= len(names))):
        name = chosen.strings()[unknown[0]] if isinstance(chosen, Character) else ""
        raise RError("undefined columns selected", did_you_mean(name, names))
    return dataset_record(x.source, [names[at] for at in positions])


@builtin("subset", method="Dataset")
@builtin("na.omit", method="Dataset")
@builtin("na.exclude", method="Dataset")
def select_rows(dots: LazyDots) -> Value:
    """An error: the rows of a dataset are chosen by the `subset` and `na.action` of a fit."""
    raise _only_columns()


def _only_columns() -> RError:
    return RError("only the columns of a dataset can be selected", "For rows, lm() has subset.")


@builtin("head", method="Dataset")
def head(x: OpenDataset, n: int = 6) -> Value:
    """The first rows, as a data frame."""
    if n < 0:
        raise RError("for a dataset, 'n' must not be negative")
    pieces: list[List] = []
    for partition in x.source.partitions(x.name_list()) if len(x) else ():
        if (wanted := n - sum(map(height, pieces))) <= 0:
            break
        pieces += _first_rows(wanted, at_hand(partition))
    return _stacked(x, pieces)


@builtin("as.data.frame", method="Dataset")
def as_data_frame(ctx: Context, x: OpenDataset, dots: Dots = NO_DOTS) -> Value:
    """Load all the rows, which must fit in memory."""
    check_length((x.source.height or 0) * len(x))
    return ctx.forward("as.data.frame", head(x, MAX_INTEGER), dots=dots)


def stacked_rows(pieces: Sequence[List]) -> List:
    """One data frame from some that have the same columns."""
    names, rows = pieces[0].name_list(), sum(map(height, pieces))
    columns = (stack_columns([piece.at(at) for piece in pieces]) for at in range(len(names)))
    return make_frame(zip(names, columns, strict=True), RowNumbers(rows))


def some_rows(frame: List, rows: Indices) -> List:
    columns = ((name, rows_of(column, rows)) for name, column in frame.pairs())
    return make_frame(columns, RowNumbers(len(rows)))


def _stacked(x: Record[Dataset], pieces: Sequence[List]) -> List:
    if pieces:
        return stacked_rows(pieces)
    return make_frame(pair for pair in x.source.template.pairs() if pair[0] in x.name_list())


def _first_rows(wanted: int, partition: Partition) -> list[List]:
    pieces = []
    for frame, _ in partition.batches():
        pieces.append(some_rows(frame, np.arange(min(wanted, height(frame)))))
        if (wanted := wanted - height(frame)) <= 0:
            break
    return pieces


def _count(partition: Partition) -> int:
    return sum(height(batch.frame) for batch in partition.batches())
