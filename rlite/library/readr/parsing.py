"""Text as values of a type, outside a file."""

from __future__ import annotations

import re

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame, Dots, Strings
from rlite.library.base.text.text_arguments import map_text
from rlite.library.readr.columns import Collector, collectors_for, spec_lines
from rlite.library.readr.conversion import EXPECTED, collected, settings_of
from rlite.library.readr.reading import problems_table
from rlite.library.tibble.columns import make_tibble
from rlite.library.tibble.groups import without_spec
from rlite.values import NULL, Atomic, Character, Integer, List, Value
from rlite.values.coercion import as_logical
from rlite.wording import listed

_LEADING_ZERO = re.compile(r"0\d")


def _parsed(
    ctx: Context, x: Character, collector: Collector, na: list[str] | None, locale: List | None
) -> Value:
    """The values, with a table of the texts that could not be read as an attribute."""
    texts = map_text(Character, str.strip, x)
    for missing in ("", "NA") if na is None else na:
        texts.data[texts.data == missing] = None
    if collector.kind == "guess":
        mark = settings_of(locale).get("decimal_mark", ".")
        is_code = any(map(_LEADING_ZERO.match, texts.strings()))
        guessed = texts if is_code else ctx.apply("type.convert", texts, as_is=True, dec=mark)
        return collected(
            ctx, guessed if isinstance(guessed, Atomic) else texts, collector, settings_of(locale)
        )
    values = collected(ctx, texts, collector, settings_of(locale))
    if (
        not isinstance(values, Atomic)
        or not (rows := np.flatnonzero(values.is_na() & ~texts.is_na())).size
    ):
        return values
    failed, expected = texts.take(rows), EXPECTED.get(collector.kind, collector.kind)
    warn(
        "parsing failures",
        f"Expected {expected}, not {listed(list(map(repr, dict.fromkeys(failed.strings()))))}.",
    )
    if collector.kind in ("date", "datetime", "time"):
        return values
    reasons = [
        "no trailing characters"
        if collector.kind in ("double", "integer") and text[:1].isdigit()
        else expected
        for text in failed.strings()
    ]
    columns = {
        "row": Integer.of(rows + 1),
        "col": Integer.missing(len(rows)),
        "expected": Character.of(reasons),
        "actual": failed,
    }
    return values.with_attr("problems", make_tibble(columns))


@builtin("parse_double")
@builtin("parse_integer")
@builtin("parse_logical")
@builtin("parse_character")
@builtin("parse_number")
@builtin("parse_guess")
def parse_plain(
    ctx: Context, x: Character, na: Strings | None = None, locale: List | None = None
) -> Value:
    """Text as numbers or flags. What cannot be read is NA, with a warning.

    `parse_number` takes the first number in each text, whatever surrounds it.

    > readr::parse_number(c("$1,250.50", "12%"))
    """
    return _parsed(ctx, x, Collector(ctx.generic.removeprefix("parse_")), na, locale)


@builtin("parse_date")
@builtin("parse_datetime")
@builtin("parse_time")
def parse_time(
    ctx: Context,
    x: Character,
    format_: str = "",
    na: Strings | None = None,
    locale: List | None = None,
) -> Value:
    """Text as dates or times, in a format of `strptime`.

    > readr::parse_date("14/03/2021", "%d/%m/%Y")
    """
    return _parsed(ctx, x, Collector(ctx.generic.removeprefix("parse_"), format_), na, locale)


@builtin("parse_factor", snake_case=("include_na",))
def parse_factor(
    ctx: Context,
    x: Character,
    levels: Value = NULL,
    ordered: bool = False,
    na: Strings | None = None,
    *,
    include_na: bool = True,
) -> Value:
    """Text as a factor. Without `levels`, they come in the order of first appearance, then NA.

    > readr::parse_factor(c("low", "high"))
    """
    factor = _parsed(ctx, x, Collector("factor", "", levels, ordered), na, None)
    return ctx.apply("addNA", factor, ifany=True) if include_na and levels is NULL else factor


@builtin("type_convert", snake_case=("col_types",))
def type_convert(
    ctx: Context,
    df: DataFrame,
    col_types: Value | None = None,
    na: Strings | None = None,
    *,
    locale: List | None = None,
) -> List:
    """A data frame whose columns of text have the types that `read_csv` would give them.

    > readr::type_convert(data.frame(x = c("1", "2.5")))$x
    """
    columns = []
    for (name, x), own in zip(df.pairs(), collectors_for(col_types, df.name_list()), strict=True):
        if not isinstance(x, Character):
            columns.append((name, x))
        elif own.kind != "skip":
            columns.append((name, _parsed(ctx, x, own, na, locale).with_attr("problems", None)))
    return List([x for _, x in columns], df.attrs).with_names([name for name, _ in columns])


@builtin("problems")
def problems(x: Value) -> List:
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
    found = x.attrs.get("spec")
    if not isinstance(found, List):
        raise RError("`x` must be a table as `read_csv()` gave it.")
    return found


@builtin("str", method="spec_tbl_df", visible=False)
def structure(ctx: Context, object_: DataFrame, dots: Dots) -> None:
    """As `str`, and then the types that the columns were read as.

    > str(readr::read_csv(I("id,x\\na,2")))
    """
    ctx.forward("str.default", object_.without_attrs("spec", "problems"), dots=dots)
    wanted = dict(dots.items()).get("give.attr")
    if "spec" in object_.attrs and (wanted is None or as_logical(wanted).is_true().all()):
        lines = "".join(f"  .. {line}\n" for line in spec_lines(object_.attrs["spec"]))
        ctx.write(f' - attr(*, "spec")=\n{lines} - attr(*, "problems")=<externalptr> \n')


@builtin("na.omit", method="spec_tbl_df")
@builtin("unique", method="spec_tbl_df")
@builtin("split", method="spec_tbl_df")
def as_any_tibble(ctx: Context, x: DataFrame, dots: Dots) -> Value:
    """As for any tibble. The result forgets the types that the columns were read as.

    > class(na.omit(readr::read_csv(I("x\\n1\\nNA"))))
    """
    return ctx.forward(ctx.generic, without_spec(x), dots=dots)
