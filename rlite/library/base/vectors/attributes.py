"""Reading and setting attributes: names, dimensions, row names and the rest."""

from __future__ import annotations

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, DataFrame, Dots
from rlite.library.base.time.time_conversion import is_time, spelled_if_time
from rlite.values import NULL, Character, Environment, Integer, List, Value
from rlite.values.attributes import set_attribute
from rlite.values.coercion import as_character, as_integer
from rlite.values.factors import is_factor
from rlite.values.frames import height, is_frame, row_labels
from rlite.values.grouping import groups_of
from rlite.values.lazy import NumberLabels, RowNumbers

# The names that `structure` takes, as old output of `dput` has them.
_OLD_NAMES = {
    ".Names": "names",
    ".Dim": "dim",
    ".Dimnames": "dimnames",
    ".Label": "levels",
    ".Tsp": "tsp",
}


@builtin("attr")
def attr(x: Value, which: str, exact: bool = False) -> Value:
    """One attribute, or `NULL`.

    > attr(scale(1:3), "scaled:center")
    """
    if which == "names":
        return x.names or NULL
    longer = [] if exact else [value for name, value in x.attrs.items() if name.startswith(which)]
    return x.attrs.get(which) or (longer[0] if len(longer) == 1 else NULL)


@builtin("attr<-")
def set_attr(x: Value, which: str, value: Value) -> Value:
    """Set one attribute, or remove it with `NULL`.

    > x <- 1:2; attr(x, "units") <- "cm"; x
    """
    return set_attribute(x, which, value)


@builtin("attributes")
def attributes(x: Value) -> Value:
    """All the attributes, as a list.

    > attributes(factor("a"))
    """
    first = {"names": x.attrs["names"]} if "names" in x.attrs else {}
    return List.named({**first, **x.attrs}) if x.attrs else NULL


@builtin("attributes<-")
def set_attributes(x: Value, value: List) -> Value:
    """Replace all the attributes.

    > x <- c(a = 1); attributes(x) <- NULL; x
    """
    return structure(x.bare(), Dots(value.items, value.name_list()))


@builtin("structure")
def structure(_Data: Value, dots: Dots = NO_DOTS) -> Value:
    """A value with attributes added.

    > structure(1:4, dim = c(2, 2))
    """
    x = List([]) if _Data is NULL and dots.values else _Data
    pairs = [(_OLD_NAMES.get(name, name), value) for name, value in dots.items()]
    for name, value in sorted(pairs, key=lambda pair: pair[0] != "dim"):
        if not name:
            raise RError("attributes must be named")
        if name == "class" and "factor" in as_character(value).tolist():
            x = as_integer(x).with_attrs(x.attrs)
        x = set_attribute(x, name, value)
    return x


@builtin("names", generic=True)
def names(x: Value) -> Value:
    """The names of the elements; for a data frame, of the columns.

    > names(cars)
    """
    return Character.of(x.frame) if isinstance(x, Environment) else x.names or NULL


@builtin("names<-", generic=True)
@builtin("dim<-", generic=True)
@builtin("dimnames<-", generic=True)
def set_shape(ctx: Context, x: Value, value: Value) -> Value:
    """Set the names, the dimensions or the labels along each dimension.

    > x <- 1:4; dim(x) <- c(2, 2); dimnames(x) <- list(c("a", "b"), NULL); x
    """
    name = ctx.generic.removesuffix("<-")
    if name == "names" and (isinstance(value, List) or is_time(value)):
        value = ctx.apply("as.character", value)
    return set_attribute(x.without_attrs("names") if name == "dim" and x.attrs else x, name, value)


@builtin("dim", generic=True)
def dim(x: Value) -> Value:
    """The extents of an array, or the numbers of rows and columns of a data frame.

    > dim(mtcars)
    """
    return Integer.of((height(x), len(x))) if is_frame(x) else x.attrs.get("dim", NULL)


@builtin("dimnames", generic=True)
def dimnames(x: Value) -> Value:
    """The labels along each dimension of an array or a data frame.

    > dimnames(head(cars, 2))
    """
    return List([row_labels(x), x.names or NULL]) if is_frame(x) else x.attrs.get("dimnames", NULL)


@builtin("dimnames<-", method="data.frame")
def set_frame_dimnames(x: DataFrame, value: List) -> Value:
    """Set the row names and the column names."""
    if len(value) != 2 or len(value.at(1)) not in (0, len(x)):
        raise RError("invalid 'dimnames' given for data frame")
    return set_attribute(_with_row_names(x, value.at(0)), "names", value.at(1))


@builtin("row.names")
def row_names(x: Value) -> Value:
    """The row names of a data frame or a matrix, as text.

    > row.names(mtcars)[1:2]
    """
    return row_labels(x) if is_frame(x) else (x.dim and x.dimnames[0]) or NULL


@builtin("row.names<-")
def set_row_names(ctx: Context, x: Value, value: Value) -> Value:
    """Set the row names. `NULL` numbers the rows of a data frame afresh.

    > d <- cars[3:4, ]; row.names(d) <- NULL; d
    """
    if is_frame(x):
        return _with_row_names(x, spelled_if_time(ctx, value))
    return ctx.apply("rownames<-", x, value=value)


def _with_row_names(frame: List, value: Value) -> List:
    if value is NULL:
        return frame.with_attr("row.names", RowNumbers(height(frame)))
    if isinstance(value, NumberLabels) and value.numbers is frame.attrs.get("row.names"):
        return frame
    is_number = isinstance(value, Integer) and not is_factor(value)
    labels = as_integer(value) if is_number else as_character(value)
    if len(labels) != height(frame) and len(frame):
        hint = f"There are {len(labels)} names for {height(frame)} rows."
        raise RError("invalid 'row.names' length", hint)
    if labels.has_na():
        raise RError("missing values in 'row.names' are not allowed")
    if len(groups_of(labels).first) < len(labels):
        raise RError("duplicate 'row.names' are not allowed")
    return frame.with_attr("row.names", labels)


@builtin("comment")
def comment(x: Value) -> Value:
    """A note on a value, which is not printed with it.

    > comment(cars)
    """
    return x.attrs.get("comment", NULL)


@builtin("comment<-")
def set_comment(x: Value, *, value: Character | None) -> Value:
    """Attach a note to a value.

    > comment(cars) <- "From the 1920s"
    """
    return set_attribute(x, "comment", value or NULL)
