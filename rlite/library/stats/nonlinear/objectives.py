"""A user's R function as one on numbers, for the routines that search or integrate."""

from collections.abc import Callable

from rlite.errors import RError
from rlite.interpreter.parameters import Context, Function, LazyDots
from rlite.numerics.arrays import Floats
from rlite.values import Character, Double, Value
from rlite.values.coercion import doubles


def value_at(ctx: Context, function: Function, point: Value | float, dots: LazyDots) -> Value:
    return ctx.invoke(function, [point, *dots.promises], ("", *dots.names))


def on_vectors(
    ctx: Context, function: Function, names: Character | None, dots: LazyDots, role: str
) -> Callable[[Floats], Floats]:
    """An objective, which gives one number, or if that is its `role` a gradient."""

    def call(point: Floats) -> Floats:
        result = doubles(value_at(ctx, function, Double(point.copy()).with_names(names), dots))
        length = len(point) if role == "gradient" else 1
        if len(result) != length:
            raise RError(f"{role} in {ctx.generic} evaluates to length {len(result)} not {length}")
        return result

    return call


def on_numbers(ctx: Context, function: Function, dots: LazyDots) -> Callable[[float], float]:
    def call(x: float) -> float:
        result = doubles(value_at(ctx, function, float(x), dots))
        if len(result) != 1:
            raise RError(
                f"invalid function value in '{ctx.generic}'",
                f"The function gave {len(result)} numbers where one is needed.",
            )
        return float(result[0])

    return call
