"""Updating and searching lists by name."""

from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.values import Character, List, Value


@builtin("modifyList")
def modify_list(ctx: Context, x: List, val: List, keep_null: bool = False) -> Value:
    """A list with the named elements of another put in. Inner lists are updated in turn.

    An element that is NULL removes its namesake, unless `keep.null` is TRUE.

    > modifyList(list(a = 1, b = 2), list(b = NULL, c = 3))
    """
    result: Value = x
    for name, item in val.pairs():
        if isinstance(old := x.get(name), List) and isinstance(item, List):
            item = modify_list(ctx, old, item, keep_null)
        if name and keep_null:
            result = ctx.apply("[<-", result, name, value=List([item]))
        elif name:
            result = ctx.apply("[[<-", result, name, value=item)
    return result


@builtin("hasName")
def has_name(x: Value, name: Character) -> list[bool]:
    """Whether a list or vector has an element of exactly each name.

    > hasName(cars, c("speed", "spe"))
    """
    return [each in x.name_list() for each in name.strings()]
