"""A data frame from a file of any kind that rlite reads, as for `rlite report`."""

from __future__ import annotations

import os

from rlite.errors import RError
from rlite.files.labelled import Format, is_fully_labelled, labelled_factor, read_variables
from rlite.files.sources import Content, read_content
from rlite.files.tables.options import Defaults, Options
from rlite.files.tables.reader import Table, column_names, read_table
from rlite.values import Atomic, Environment, List
from rlite.values.frames import is_frame, make_frame
from rlite.values.names import make_unique

_LABELLED: dict[str, Format] = {".dta": "stata", ".sav": "spss", ".sas7bdat": "sas"}


def read_frame(path: str | os.PathLike[str], sheet: str | int | None = None) -> List:
    """The table in a file or at a URL, read as its extension says. Names are kept as written."""
    name = os.fspath(path)
    content, source = read_content(name), os.path.basename(name)
    suffix = os.path.splitext(name)[1].lower()
    if suffix in (".xlsx", ".xlsm", ".xls", ".ods"):
        from rlite.files.workbooks import read_sheet

        return _frame(read_sheet(content, source, Options(Defaults(missing=("",))), sheet))
    if suffix == ".parquet":
        from rlite.files.parquet import read_columns

        return make_frame(read_columns(content, source))
    if suffix in _LABELLED:
        variables = read_variables(content, source, _LABELLED[suffix])
        return make_frame((v.name, _categories(v.values, v.value_labels)) for v in variables)
    if suffix in (".rds", ".rda", ".rdata"):
        return _saved_frame(content, source, is_workspace=suffix != ".rds")
    defaults = Defaults("\t" if suffix in (".tsv", ".tab") else ",", missing=("NA", ""))
    return _frame(read_table(content, source, Options(defaults)))


def _frame(table: Table) -> List:
    names = make_unique(column_names(table.header, len(table.columns)))
    return make_frame(zip(names, table.columns, strict=True))


def _categories(values: Atomic, labels: Atomic | None) -> Atomic:
    return (
        labelled_factor(values, labels) if labels and is_fully_labelled(values, labels) else values
    )


def _saved_frame(content: Content, source: str, is_workspace: bool) -> List:
    from rlite.files.rdata.reading import read_object, read_workspace

    env = Environment(None)
    if is_workspace:
        objects = list(read_workspace(content, source, env).values())
    else:
        objects = [read_object(content, source, env)]
    frames = list(filter(is_frame, objects))
    if len(frames) != 1:
        raise RError(f"{source} holds {len(frames)} data frames, where one is needed")
    return frames[0]
