"""Changing a vector in place while only one variable can see it.

Values never change once they are shared, so `x[i] <- v` would copy `x` each time round a loop.
Instead the variable holds a `Draft`. Its first edit makes a private copy, later edits write
straight into that, and any read that lets the value escape ends the privacy. Whatever a draft
declines to do takes the ordinary, copying path, so only the plain cases appear here.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeGuard

from numpy.typing import NDArray

from rlite.values import MISSING, NULL, Atomic, Character, List, Value, Vector
from rlite.values.assignment import as_codes_of, target_positions
from rlite.values.coercion import as_list, coerce
from rlite.values.environments import Binding, Operand, box, unbox
from rlite.values.factors import is_factor
from rlite.values.frames import height
from rlite.values.lazy import LazyText
from rlite.values.subscripts import largest
from rlite.values.vectors import MAX_LENGTH

_FRAME_CLASSES = frozenset({"data.frame", "tbl_df", "tbl"})
_VECTOR_CLASSES = frozenset({"factor", "ordered", "Date"})


def is_plain(value: object) -> bool:
    """Whether a value is a vector or data frame whose subscripts follow rlite's own rules."""
    if not isinstance(value, Vector):
        return False
    known = _FRAME_CLASSES if isinstance(value, List) else _VECTOR_CLASSES
    return "class" not in value.attrs or known.issuperset(value.classes)


def cell_offset(x: Value, keys: Sequence[Operand]) -> int:
    """The position that one number or name for each dimension points at, or -1."""
    dim = (len(x),) if len(keys) == 1 else x.dim or ()
    if len(dim) != len(keys):
        return -1
    offset, stride = 0, 1
    for axis, (key, extent) in enumerate(zip(keys, dim, strict=True)):
        if type(key) is Character and len(key.data) == 1 and len(dim) > 1:
            labels = x.dimnames[axis]
            key = 0 if labels is None else labels.place_of(key.data[0]) + 1
        if (type(key) is not int and type(key) is not float) or not 1 <= key < extent + 1:
            return -1
        offset += (int(key) - 1) * stride
        stride *= extent
    return offset


def _line_of(x: Value, keys: Sequence[Operand]) -> range | None:
    """The positions of one whole row or column of a matrix."""
    if len(keys) != 2 or (keys[0] is MISSING) == (keys[1] is MISSING):
        return None
    start = cell_offset(x, [1 if key is MISSING else key for key in keys])
    if start < 0:
        return None
    rows = (x.dim or ())[0]
    return range(start, start + rows) if keys[0] is MISSING else range(start, len(x), rows)


class Draft(Binding):
    __slots__ = ("value", "private", "parts", "_can_grow", "_spare", "_labels", "_places")

    def __init__(self, value: Vector, can_grow: bool = True) -> None:
        self.value = value
        self.private = False
        # The drafts of a list's elements, by position.
        self.parts: dict[int, Draft] = {}
        self._can_grow = can_grow
        # The array that an atomic vector's data is the start of.
        self._spare: NDArray[Any] | None = None
        self._labels: list[str | None] = []
        self._places: dict[str | None, int] | None = None

    def resolve(self) -> Value:
        if self.private:
            self.private = False
            self.parts.clear()
        return self.value

    def position(self, key: Operand) -> int:
        """The position that one number or name points at, or -1. It may be past the end."""
        if type(key) is int or type(key) is float:
            return int(key) - 1 if 1 <= key <= MAX_LENGTH else -1
        if not isinstance(key, Character) or len(key.data) != 1 or not key.data[0]:
            return -1
        return self._places_by_name().get(key.data[0], len(self.value))

    def part(self, key: Operand) -> Draft | None:
        """The draft of one element of a list, for a nested assignment."""
        at = self.position(key)
        if not isinstance(self.value, List) or not 0 <= at < len(self.value):
            return None
        if at not in self.parts or not self.parts[at].private:
            item = self.value.at(at)
            if not isinstance(item, Vector) or not is_plain(item):
                return None
            part = self.parts[at] = Draft(item, can_grow="class" not in self.value.attrs)
            self._own_list().items[at] = part._own()
        return self.parts[at]

    def element(self, key: Operand, is_exact: bool) -> Value | None:
        """One element of a list without a class, or NULL for an exact name that it lacks."""
        if not isinstance(self.value, List) or "class" in self.value.attrs:
            return None
        if not 0 <= (at := self.position(key)) < len(self.value):
            return NULL if at >= 0 and is_exact and isinstance(key, Character) else None
        return self.parts[at].resolve() if at in self.parts else self.value.at(at)

    def store(self, operator: str, keys: Sequence[Operand], new: Operand) -> bool:
        """Do `value[keys] <- new`, or the same for `[[` or `$`, and say whether it was done."""
        if isinstance(self.value, Atomic):
            return operator != "$" and self._store_atomic(self.value, operator, keys, box(new))
        if "class" in self.value.attrs:
            return len(keys) == 2 and self._store_in_row(keys[0], keys[1], box(new))
        if operator == "[":
            if not isinstance(new, List) or len(new) != 1:
                return False
            new = new.at(0)
        at = self.position(keys[0]) if len(keys) == 1 else -1
        if new is NULL or at < 0 or not self._reach(at, keys[0]):
            return False
        self._own_list().items[at] = box(new)
        self.parts.pop(at, None)
        return True

    def _store_atomic(self, x: Atomic, operator: str, keys: Sequence[Operand], new: Value) -> bool:
        if not _suits(new, x):
            return False
        at: Any = self.position(keys[0]) if len(keys) == 1 else cell_offset(x, keys)
        if at >= 0:
            if len(new) != 1 or not self._reach(at, keys[0]):
                return False
            at = slice(at, at + 1)
        elif operator == "[" and (line := _line_of(x, keys)):
            if len(new) not in (1, len(line)):
                return False
            at = slice(line.start, line.stop, line.step)
        else:
            indices = [box(key) for key in keys]
            if operator == "[[" or len(indices[0]) > len(x):
                return False
            at, _ = target_positions(x, indices)
            if largest(at) >= len(x) or len(new) not in (1, len(at)):
                return False
        owned = self._own()
        assert isinstance(owned, Atomic)
        owned.data[at] = coerce(as_codes_of(x, new) if is_factor(x) else new, x.kind).data
        return True

    def _store_in_row(self, row: Operand, column: Operand, new: Value) -> bool:
        """`frame[i, j] <- v` for one existing row, and existing columns by number or name."""
        columns: list[Operand] = [column]
        if column is MISSING:
            columns = list(range(1, len(self.value) + 1))
        elif isinstance(column, Atomic) and len(column) > 1:
            columns = list(map(unbox, column.elements()))
        if not isinstance(row, int | float) or not 1 <= row < height(self.value) + 1:
            return False
        if not isinstance(new, Vector) or len(new) != len(columns) or not is_plain(new):
            return False
        edits = [
            (self.part(key), cell) for key, cell in zip(columns, as_list(new).items, strict=True)
        ]
        if len({part for part, cell in edits if part and _fits(cell, part.value)}) < len(edits):
            return False
        return all(part and part.store("[", [row], cell) for part, cell in edits)

    def _reach(self, at: int, key: Operand) -> bool:
        """Make sure that there is an element at this position, if the vector may grow."""
        length = len(self.value)
        if at < length:
            return True
        attrs = self.value.attrs
        if not self._can_grow or len(attrs) > ("names" in attrs):
            return False
        value = self._own()
        if value.attrs or isinstance(key, Character):
            self._name_new_elements(at, key)
        if isinstance(value, List):
            value.items += [NULL] * (at + 1 - length)
        elif isinstance(value, Atomic):
            if self._spare is None or at >= len(self._spare):
                self._spare = value.missing(min(2 * at + 4, MAX_LENGTH)).data
                self._spare[:length] = value.data
            value.data = self._spare[: at + 1]
        return True

    def _places_by_name(self) -> dict[str | None, int]:
        if self._places is None:
            names = self.value.names
            self._labels = [""] * len(self.value) if names is None else names.tolist()
            self._places = {name: at for at, name in reversed(list(enumerate(self._labels)))}
        return self._places

    def _name_new_elements(self, at: int, key: Operand) -> None:
        places, labels = self._places_by_name(), self._labels
        labels += [""] * (at + 1 - len(labels))
        if isinstance(key, Character):
            labels[at] = key.data[0]
            places[labels[at]] = at
        self.value.attrs = {"names": LazyText(at + 1, lambda: Character.of(labels[: at + 1]))}

    def _own(self) -> Vector:
        if not self.private:
            value = self.value
            if isinstance(value, Atomic):
                self.value, self._spare = value.kind(value.data.copy(), value.attrs), None
            elif isinstance(value, List):
                self.value = value.like(list(value.items), value.attrs)
            self.private = True
        return self.value

    def _own_list(self) -> List:
        owned = self._own()
        assert isinstance(owned, List)
        return owned


def _suits(new: Value, x: Atomic) -> TypeGuard[Atomic]:
    """Whether a vector can take some new elements and keep its type and class."""
    if is_factor(x):
        return isinstance(new, Atomic)
    return isinstance(new, Atomic) and new.rank <= x.rank and new.classes == x.classes


def _fits(cell: Value, column: Vector) -> bool:
    if not isinstance(column, Atomic) or "dim" in column.attrs:
        return False
    return len(cell) == 1 and _suits(cell, column)
