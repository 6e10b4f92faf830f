"""Lists and data frames as the variables that some code sees."""

from rlite.errors import RError
from rlite.values import NULL, Environment, List, Value
from rlite.values.attributes import describe


def variables_of(x: List) -> dict[str, Value]:
    """The named elements of a list, in order. Of two with one name, the first counts."""
    variables: dict[str, Value] = {}
    for name, item in x.pairs():
        if name:
            variables.setdefault(name, item)
    return variables


def scope_of(data: Value, enclosure: Environment) -> Environment:
    """An environment as it is, or one that holds the columns, in front of an enclosure."""
    if isinstance(data, Environment):
        return data
    if data is NULL:
        return enclosure.child()
    if not isinstance(data, List):
        raise RError(
            f"invalid 'envir' argument of type '{data.typeof}'",
            f"The data must be a data frame or a list, not {describe(data)}.",
        )
    return Environment(enclosure, variables_of(data))
