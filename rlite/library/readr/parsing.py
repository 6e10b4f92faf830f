"""Text as values of a type, outside a file."""

from __future__ import annotations

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame, Strings
from rlite.library.base.text.text_arguments import map_text
from rlite.library.readr.columns import Collector
from rlite.library.readr.reading import collected, problems_table
from rlite.values import NULL, Character, List, Value
from rlite.values.attributes import class_of

_KINDS = {"numeric": "double", "Date": "date", "POSIXct": "datetime", "ordered": "factor"}


def _present(x: Character, na: list[str] | None) -> Character:
    missing = ("", "NA") if na is None else na
    return map_text(Character, lambda text: None if text.strip() in missing else text.strip(), x)


@builtin("parse_double")
@builtin("parse_integer")
@builtin("parse_logical")
@builtin("parse_character")
def parse_plain(ctx: Context, x: Character, na: Strings | None = None) -> Value:
    """Text as numbers or flags. What cannot be read is NA, with a warning.

    > readr::parse_integer(c("1", " 2", ""))
    """
    return collected(ctx, _present(x, na), Collector(ctx.generic.removeprefix("parse_")), {})


@builtin("parse_date")
@builtin("parse_datetime")
def parse_time(ctx: Context, x: Character, format_: str = "", na: Strings | None = None) -> Value:
    """Text as dates or times, in a format of `strptime`.

    > readr::parse_date("14/03/2021", "%d/%m/%Y")
    """
    collector = Collector(ctx.generic.removeprefix("parse_"), format_)
    return collected(ctx, _present(x, na), collector, {})


@builtin("parse_factor")
def parse_factor(
    ctx: Context,
    x: Character,
    levels: Value = NULL,
    ordered: bool = False,
    na: Strings | None = None,
) -> Value:
    """Text as a factor. Without `levels`, they come in the order of first appearance.

    > readr::parse_factor(c("low", "high"))
    """
    return collected(ctx, _present(x, na), Collector("factor", "", levels, ordered), {})


@builtin("problems")
def problems(x: DataFrame) -> List:
    """A tibble of the cells that `read_csv` could not read as the type asked for.

    > readr::problems(readr::read_csv(I("x\\n1"), col_types = "i"))
    """
    found = x.attrs.get("problems")
    return found if isinstance(found, List) else problems_table([])


@builtin("spec")
def spec(x: DataFrame) -> List:
    """The types of the columns that `read_csv` read, as `cols` would give them.

    > readr::spec(readr::read_csv(I("id,x\\na,2")))
    """
    if not x.inherits("spec_tbl_df"):
        raise RError("`x` must be a table as `read_csv()` gave it.")
    classes = (class_of(column)[0] for column in x.items)
    kinds = [Character.of(_KINDS.get(name, name)) for name in classes]
    return List.of(kinds, x.name_list()).with_class("col_spec")
