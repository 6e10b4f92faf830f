"""Reading Stata, SPSS and SAS files into tibbles, and working with their labels."""

import math
from typing import Literal, TypeGuard

from rlite.files.labelled import (
    Format,
    haven_column,
    labelled_factor,
    read_variables,
    with_value_labels,
)
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, LazyDots, Unsupported
from rlite.library.base.files.connections import open_input
from rlite.library.dplyr.columns import select
from rlite.library.tibble.columns import make_tibble
from rlite.values import NULL, Atomic, Character, List, Promise, Value
from rlite.values.coercion import as_character, coerce
from rlite.values.frames import make_frame

_FORMATS: dict[str, Format] = {
    "read_dta": "stata",
    "read_stata": "stata",
    "read_sav": "spss",
    "read_spss": "spss",
    "read_sas": "sas",
}
_SNAKE = ("user_na", "col_select", "n_max")


@builtin("read_dta", snake_case=_SNAKE)
@builtin("read_stata", snake_case=_SNAKE)
@builtin("read_sav", snake_case=_SNAKE)
@builtin("read_spss", snake_case=_SNAKE)
@builtin("read_sas", snake_case=_SNAKE)
def read_labelled(
    ctx: Context,
    file: Value,
    encoding: str | None = None,
    col_select: Promise | None = None,
    skip: int = 0,
    n_max: float = math.inf,
    user_na: Unsupported = None,
) -> Value:
    """Read a Stata, SPSS or SAS file. Labels become attributes; `as_factor` puts them to use.

    > try(haven::read_dta("survey.dta"), silent = TRUE)
    """
    content, source, _ = open_input(ctx, file)
    kind = _FORMATS[ctx.generic]
    rows = slice(max(skip, 0), max(skip, 0) + int(n_max) if 0 <= n_max < math.inf else None)
    columns = {
        v.name: haven_column(v, kind) for v in read_variables(content, source, kind, encoding)
    }
    tibble = make_tibble((name, x.kind(x.data[rows], x.attrs)) for name, x in columns.items())
    return tibble if col_select is None else select(ctx, tibble, LazyDots([col_select], ("",)))


def _labels_of(x: Atomic) -> Atomic:
    labels = x.attrs.get("labels")
    return labels if isinstance(labels, x.kind) else x.kind.of(())


@builtin("as_factor", method="haven_labelled")
def labelled_as_factor(
    x: Atomic, levels: Literal["default"] = "default", ordered: bool = False
) -> Value:
    """A factor whose levels are the labels, or the values that have none.

    > haven::as_factor(haven::labelled(c(1, 2, 1), c(no = 1, yes = 2)))
    """
    return labelled_factor(x, _labels_of(x), ordered).with_attr("label", x.attrs.get("label"))


@builtin("as_factor", method="data.frame")
def frame_as_factors(x: List, ordered: bool = False) -> List:
    """A data frame with each labelled column as a factor.

    > haven::as_factor(data.frame(x = 1:2))
    """
    columns = [
        labelled_as_factor(column, ordered=ordered) if _is_labelled(column) else column
        for column in x.items
    ]
    return x.like(columns, x.attrs)


def _is_labelled(x: Value) -> TypeGuard[Atomic]:
    return isinstance(x, Atomic) and x.inherits("haven_labelled")


@builtin("labelled")
def labelled(x: Atomic, labels: Atomic | None = None, label: str | None = None) -> Value:
    """A vector with labels for some of its values, and perhaps one for itself.

    > haven::labelled(c(1, 2, 1), c(no = 1, yes = 2))
    """
    titled = x.bare().with_attr("label", None if label is None else Character.of(label))
    return with_value_labels(titled, labels and coerce(labels, x.kind))


@builtin("zap_labels")
def zap_labels(x: Value) -> Value:
    """A vector, or each column of a data frame, without the labels of its values.

    > haven::zap_labels(haven::labelled(c(1, 2, 1), c(no = 1, yes = 2)))
    """
    if isinstance(x, List):
        return x.like([zap_labels(column) for column in x.items], x.attrs)
    return x.without_attrs("labels", "class") if _is_labelled(x) else x


@builtin("Ops", method="haven_labelled")
@builtin("Math", method="haven_labelled")
def compute_with_labelled(ctx: Context, operands: Dots) -> Value:
    """Arithmetic gives plain numbers, to which the labels would no longer apply.

    > haven::labelled(c(1, 2, 1), c(no = 1, yes = 2)) - 1
    """
    plain = [x.bare() if _is_labelled(x) else x for x in operands.values]
    return ctx.invoke(ctx.generic, plain, operands.names)


@builtin("print", method="haven_labelled", visible=False)
def print_labelled(ctx: Context, x: Atomic) -> Value:
    """Print the values, and then a table of their labels.

    > print(haven::labelled(c(1, 2, 1), c(no = 1, yes = 2)))
    """
    title = "".join(f": {text}" for text in as_character(x.attrs.get("label", NULL)).strings())
    ctx.write(f"<labelled<{x.typeof}>[{len(x)}]>{title}\n")
    if len(x):
        ctx.apply("print", ctx.apply("format", x.bare()), quote=False)
    if len(labels := _labels_of(x)):
        ctx.write("\nLabels:\n")
        table = make_frame({"value": labels.bare(), "label": Character.of(labels.name_list())})
        ctx.apply("print", table, row_names=False)
    return x
