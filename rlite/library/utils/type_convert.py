"""Text as the simplest type that holds it."""

from rlite.errors import warn
from rlite.files.tables.columns import Cells, Notation, plain_column, text_column
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Strings
from rlite.values import Character, List, Value
from rlite.values.attributes import only_shape
from rlite.values.coercion import as_character
from rlite.values.factors import as_factor


@builtin("type.convert", method="default")
def type_convert(
    x: Value, na_strings: Strings | None = None, as_is: bool | None = None, dec: str = "."
) -> Value:
    """Text as logical, integer or double values if all of it allows. Lists are done by element.

    Other text stays as it is, or becomes a factor if `as.is` is FALSE.

    > type.convert(c("1", "2", "NA"), as.is = TRUE)
    """
    if as_is is None:
        warn("'as.is' should be specified by the caller; using TRUE")
    if isinstance(x, List):
        items = [type_convert(item, na_strings, as_is is not False, dec) for item in x.items]
        return x.like(items, x.attrs)
    absent = "\0"
    notation = Notation([*(["NA"] if na_strings is None else na_strings), absent], dec)
    cells = Cells.of(as_character(x).strings(absent))
    column = plain_column(cells, notation) or text_column(cells, notation)
    if isinstance(column, Character) and as_is is False:
        return as_factor(column)
    return column.with_attrs(only_shape(x.attrs))
