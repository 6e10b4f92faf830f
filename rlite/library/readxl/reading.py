"""Reading Excel workbooks."""

import math

from rlite.errors import RError
from rlite.files.dates.vectors import make_times
from rlite.files.tables.columns import Kind
from rlite.files.tables.options import Defaults, Options
from rlite.files.workbooks import parse_area, read_sheet, sheet_names
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Strings
from rlite.library.base.files.connections import open_input
from rlite.library.tibble.columns import NameRepair, make_tibble, repaired
from rlite.numerics.calendar import DAY
from rlite.values import Atomic, Character, Double, List, Value

# Numbers are asked for by converting afterwards, so that a stray word gives NA and a warning.
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("guess", "numeric", "date", "logical"), "guess"),
    **dict.fromkeys(("text", "skip"), "character"),
}
_SNAKE = ("col_names", "col_types", "trim_ws", "n_max", "guess_max", "_name_repair")
# The serial number that Excel gives 1 January 1970.
_EPOCH_SERIAL = 25569


@builtin("read_excel", snake_case=_SNAKE)
@builtin("read_xlsx", snake_case=_SNAKE)
@builtin("read_xls", snake_case=_SNAKE)
def read_excel(
    ctx: Context,
    path: Value,
    sheet: int | str | None = None,
    range_: str | None = None,
    col_names: Atomic | None = None,
    col_types: Strings | None = None,
    na: Strings | None = None,
    trim_ws: bool = True,
    skip: int | None = None,
    n_max: float = math.inf,
    guess_max: float = math.inf,
    progress: bool = True,
    _name_repair: NameRepair = "unique",
) -> List:
    """Read one sheet of an .xlsx or .xls workbook, or a `range` of it such as "B2:D10".

    Titles, empty rows and numbers stored as text are dealt with as by `read.csv`, with a note.
    Types are judged from every row, whatever `guess_max` says.

    > try(readxl::read_excel("survey.xlsx", sheet = 2), silent = TRUE)
    """
    content, source, _ = open_input(ctx, path)
    if range_ and "!" in range_:
        name, _, range_ = range_.rpartition("!")
        sheet = name.strip("'")
    options = Options(
        Defaults(missing=("",)),
        header=col_names is None or col_names.tolist() == [True],
        missing=None if na is None else ["", *na],
        strip=trim_ws,
        skip=skip if skip is None else max(skip, 0),
        max_rows=int(n_max) if 0 <= n_max < math.inf else None,
    )
    area = parse_area(range_) if range_ else None
    table = read_sheet(
        content,
        source,
        options,
        sheet,
        area,
        lambda _, n: [_KINDS[t] for t in _types(col_types, n)],
    )
    types = _types(col_types, len(table.columns))
    kept = [at for at, kind in enumerate(types) if kind != "skip"]
    names = (
        col_names.strings()
        if isinstance(col_names, Character)
        else table.header or [""] * len(types)
    )
    if len(names) == len(types):
        names = [names[at] for at in kept]
    if len(names) != len(kept):
        raise RError(f"The sheet has {len(kept)} columns, but `col_names` has length {len(names)}.")
    columns = [_converted(ctx, table.columns[at], types[at]) for at in kept]
    return make_tibble(zip(repaired(names, _name_repair), columns, strict=True))


def _types(given: list[str] | None, width: int) -> list[str]:
    types = given or ["guess"]
    if unknown := [name for name in types if name not in _KINDS]:
        raise RError(f"Illegal column type: '{unknown[0]}'", f"The types are {', '.join(_KINDS)}.")
    if len(types) not in (1, width):
        raise RError(f"The sheet has {width} columns, but `col_types` has length {len(types)}.")
    return types * width if len(types) == 1 else types


def _converted(ctx: Context, column: Atomic, kind: str) -> Value:
    if kind in ("numeric", "logical"):
        return ctx.apply(f"as.{kind}", column)
    if kind != "date" or column.inherits("POSIXct"):
        return column
    if isinstance(column, Double):
        return make_times((column.data - _EPOCH_SERIAL) * DAY)
    return ctx.apply("as.POSIXct", column, tz="UTC")


@builtin("excel_sheets")
def excel_sheets(ctx: Context, path: Value) -> list[str]:
    """The names of a workbook's sheets.

    > try(readxl::excel_sheets("survey.xlsx"), silent = TRUE)
    """
    content, source, _ = open_input(ctx, path)
    return sheet_names(content, source)
