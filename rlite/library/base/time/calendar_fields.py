"""Methods that let a `POSIXlt`, which is a list of fields, act as a vector of times."""

from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.base.time.dates import as_posixct, as_posixlt, names_of
from rlite.values import NULL, Character, Double, List, Logical, Value
from rlite.values.coercion import as_list
from rlite.values.indexing import element


@builtin("length", method="POSIXlt")
def count_times(x: List) -> int:
    """The number of times, not of fields.

    > length(as.POSIXlt(c("2024-03-01", "2024-03-02")))
    """
    return max(map(len, x.items), default=0)


@builtin("names", method="POSIXlt")
def time_names(x: List) -> Value:
    """The names of the times, not of the fields.

    > names(as.POSIXlt(c(start = "2024-03-01")))
    """
    return names_of(x) or NULL


@builtin("[", method="POSIXlt")
@builtin("[<-", method="POSIXlt")
@builtin("rep", method="POSIXlt")
@builtin("sort", method="POSIXlt")
@builtin("unique", method="POSIXlt")
def rearrange_times(ctx: Context, x: List, others: Dots = NO_DOTS) -> Value:
    """Select, replace, repeat or sort the times, or drop those that repeat.

    > as.POSIXlt(c("2024-03-01", "2024-03-02"), tz = "UTC")[2]
    """
    return as_posixlt(ctx, ctx.forward(ctx.generic, as_posixct(ctx, x), dots=others))


@builtin("[[", method="POSIXlt")
def time_or_field(ctx: Context, x: List, i: Value) -> Value:
    """One of the times by its position, or a field of them all by its name.

    > as.POSIXlt(c("2024-03-01", "2024-03-02"), tz = "UTC")[["mday"]]
    """
    if isinstance(i, Character):
        return element(x, [i])
    return as_posixlt(ctx, element(as_posixct(ctx, x), [i]))


@builtin("as.list", method="POSIXlt")
def times_as_list(ctx: Context, x: List) -> List:
    """Each time on its own. `unclass` gives the list of fields.

    > as.list(as.POSIXlt("2024-03-01", tz = "UTC"))
    """
    times = as_list(as_posixct(ctx, x))
    return List([as_posixlt(ctx, time) for time in times.items], times.attrs)


@builtin("is.na", method="POSIXlt")
def missing_times(ctx: Context, x: List) -> Logical:
    """Which times are missing.

    > is.na(strptime(c("2024-03-01", "soon"), "%Y-%m-%d"))
    """
    return Logical.from_mask(as_posixct(ctx, x).is_na())


@builtin("as.double", method="POSIXlt")
@builtin("as.numeric", method="POSIXlt")
@builtin("xtfrm", method="POSIXlt")
def times_as_numbers(ctx: Context, x: List) -> Double:
    """The seconds since the start of 1970.

    > as.numeric(as.POSIXlt("2024-03-01", tz = "UTC"))
    """
    return as_posixct(ctx, x).bare()


@builtin("as.data.frame", method="POSIXlt")
def times_as_frame(ctx: Context, x: List, others: Dots = NO_DOTS) -> Value:
    """A data frame whose one column holds the times as `POSIXct`.

    > data.frame(at = strptime("2024-03-01", "%Y-%m-%d", tz = "UTC"))
    """
    return ctx.forward("as.data.frame", as_posixct(ctx, x), dots=others)
