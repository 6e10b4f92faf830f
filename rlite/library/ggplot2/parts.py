"""The parts of a plot as R values, and the arguments that configure them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from typing import Annotated, Any, TypeAlias, TypeVar, get_type_hints

from rlite.errors import RError, did_you_mean, warn
from rlite.graphics.grammar.geoms import Geom
from rlite.graphics.grammar.pen import Arrow, Length
from rlite.graphics.grammar.positions import Position
from rlite.graphics.grammar.statistics import Statistic
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, WrongKindError, converter_for
from rlite.library.grid.units import length_of
from rlite.library.rlang.functions import as_function
from rlite.numerics.arrays import Floats
from rlite.values import NULL, Call, Function, Symbol, Value, check_length
from rlite.values.attributes import describe
from rlite.values.records import Record

_T = TypeVar("_T")
_Configured = TypeVar("_Configured", bound=Geom | Statistic | Position)
# Arguments are read at once. The statistic is made when the plot is drawn, since it may say what
# it assumes and depend on the size of the largest group.
Recipe: TypeAlias = Callable[[Context, Callable[[], int]], Statistic]


def as_part(part: object, *classes: str) -> Value:
    """A Python object as a value that can be added to a plot or passed to another part."""
    return Record(part, {}, *classes, "gg")


def source_of(value: Value | None) -> object:
    return value.source if isinstance(value, Record) else None


def part_of(value: Value, kind: type[_T], expected: str) -> _T:
    if not isinstance(part := source_of(value), kind):
        raise RError(f"{expected}.", f"It is {describe(value)}.")
    return part


def exported(ctx: Context, package: str, name: str) -> Function:
    """A package's function, whether or not the package is attached."""
    return as_function(ctx, ctx.evaluate(Call("::", [Symbol(package), Symbol(name)])))


def standard_name(name: str) -> str:
    """The British spelling of an argument, or ggplot2's name for one of base R's."""
    return _OLD_NAMES.get(name, name.replace("color", "colour"))


_OLD_NAMES = {
    "col": "colour", "fg": "colour", "bg": "fill", "pch": "shape", "cex": "size",
    "lty": "linetype", "lwd": "linewidth", "srt": "angle", "adj": "hjust",
}  # fmt: skip


# How to read the fields whose types are not those of R's arguments.
_READ_AS: dict[object, object] = {
    Floats | None: Doubles,
    Length | None: Annotated[Length, length_of],
    Arrow | None: Annotated[
        Arrow, lambda value: part_of(value, Arrow, "`arrow` must come from arrow()")
    ],
}


@builtin("waiver")
def waiver() -> Value:
    """Stands for an argument's usual value, where `NULL` would mean none.

    > axis <- scale_x_continuous(breaks = waiver())
    """
    return as_part(None, "waiver")


class Settings:
    """Arguments by name. It remembers which were read, so that none goes unnoticed."""

    def __init__(
        self, ctx: Context, pairs: Iterable[tuple[str, Value]], by_position: Sequence[str] = ()
    ) -> None:
        self.ctx, self.owner = ctx, ctx.generic
        # In ggplot2 these are formals, which the start of a name matches. A layer's are not.
        self._abbreviates = self.owner.startswith(("scale_", "element_", "sec_"))
        pairs = [(standard_name(name), value) for name, value in pairs]
        free = iter([name for name in by_position if name not in dict(pairs)])
        named = ((name or next(free, ""), value) for name, value in pairs)
        self.values = {name: value for name, value in named if not value.inherits("waiver")}
        self._known: set[str] = set()

    def raw(self, name: str) -> Value | None:
        """An argument as it is, which may be NULL."""
        self._known.add(name)
        if self._abbreviates and name not in self.values:
            starts = [own for own in self.unread() if len(own) > 2 and name.startswith(own)]
            if starts:
                self.rename(starts[0], name)
        return self.values.get(name)

    def rename(self, old: str, new: str) -> None:
        """Take an argument under an older name, unless it is given under the new one."""
        if old in self.values:
            self.values.setdefault(new, self.values.pop(old))

    def read(self, name: str, reader: Callable[[Value], _T]) -> _T | None:
        value = self.raw(name)
        if value is None or value is NULL:
            return None
        try:
            return reader(value)
        except WrongKindError as error:
            hint = f"It is {describe(value)}. {error.message}"
            raise RError(f"invalid `{name}` in `{self.owner}()`", hint) from None

    def get(self, name: str, annotation: object, default: Any = None) -> Any:
        """An argument, converted as for a parameter with this annotation."""
        found = self.read(name, converter_for(annotation))
        return default if found is None else found

    def function(self, name: str) -> Function | None:
        """An argument that is a function, its name, or a formula."""
        return self.read(name, lambda value: as_function(self.ctx, value))

    def configure(self, kind: type[_Configured], **ready: Any) -> _Configured:
        """A dataclass whose fields, but for those that are ready, are the arguments so named."""
        hints = get_type_hints(kind)
        for name in (field.name for field in fields(kind) if field.name not in ready):
            annotation = _READ_AS.get(hints[name], hints[name])
            ready[name] = self.get(
                name if name in self.values else name.replace("_", "."), annotation
            )
        if isinstance(count := ready.get("n"), int) and check_length(max(count, 0)) < 2:
            raise RError(f"`n` in `{self.owner}()` must be at least 2.")
        return kind(**{name: value for name, value in ready.items() if value is not None})

    def unread(self) -> list[str]:
        return [name for name in self.values if name not in self._known]

    def _hint(self, name: str) -> str:
        return did_you_mean(name, self._known) or f"rlite's {self.owner}() has no such argument."

    def warn_of_unread(self) -> None:
        if names := self.unread():
            listed = " and ".join(f"`{name}`" for name in names)
            warn(f"Ignoring unknown parameters: {listed}", self._hint(names[0]))

    def refuse_unread(self) -> None:
        if names := self.unread():
            raise RError(f"unused argument `{names[0]}` in `{self.owner}()`", self._hint(names[0]))
