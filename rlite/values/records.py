"""A computed result, such as a fit, shown to R code as a named list."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, Generic, Self, TypeVar

from rlite.values.conversion import to_r
from rlite.values.vectors import NO_ATTRIBUTES, NULL, Attributes, Character, List, Value

S = TypeVar("S")


@lru_cache(maxsize=256)
def _attributes(names: tuple[str, ...], classes: tuple[str, ...]) -> Attributes:
    """Shared by all records of one kind, since loops make them by the thousand."""
    attrs: dict[str, Value] = {"names": Character.of(names)}
    if classes:
        attrs["class"] = Character.of(classes)
    return attrs


class Record(List, Generic[S]):
    """A list whose elements are worked out from `source` when they are first read.

    `fields` gives, for each name, a function from the source to a value or to Python data.
    `edited` names the fields that the user has since overwritten or removed: code that goes back
    to the source must not answer for those.
    """

    __slots__ = ("source", "edited", "_fields", "_first_fields", "_known")

    def __init__(
        self, source: S, fields: Mapping[str, Callable[[S], object]], *classes: str
    ) -> None:
        self.source = source
        self.edited: frozenset[str] = frozenset()
        self._fields = self._first_fields = fields
        self._known: dict[str, Value] = {}
        self.attrs = _attributes(tuple(fields), classes)

    def __getattr__(self, name: str) -> list[Value]:
        # Python asks only while the `items` slot is still empty.
        if name != "items":
            raise AttributeError(name)
        self.items = [self.get(field) or NULL for field in self._fields]
        return self.items

    def __len__(self) -> int:
        return len(self._fields)

    def get(self, name: str) -> Value | None:
        value = self._known.get(name)
        if value is None and name in self._fields:
            value = self._known[name] = to_r(self._fields[name](self.source))
        return value

    def original(self, name: str) -> Value | None:
        """A field as it was before any edit."""
        return to_r(self._first_fields[name](self.source)) if name in self._first_fields else None

    def at(self, position: int) -> Value:
        return self.get(list(self._fields)[position]) or NULL

    def like(self, items: list[Value], attrs: Attributes = NO_ATTRIBUTES) -> Any:
        return List(items, attrs)

    def with_attrs(self, attrs: Attributes) -> Any:
        if attrs.get("names") is not self.attrs["names"]:
            return List(self.items, attrs)
        record = self._with_fields(self._fields)
        record.attrs = attrs
        return record

    def with_field(self, name: str, value: Value) -> Self:
        """The record with one field overwritten, added or, by NULL, removed."""
        fields = {**self._fields, name: lambda _: value}
        if value is NULL:
            del fields[name]
        record = self._with_fields(fields)
        record._known.pop(name, None)
        record.attrs = {**self.attrs, "names": record.attrs["names"]}
        record.edited = self.edited | {name}
        return record

    def _with_fields(self, fields: Mapping[str, Callable[[S], object]]) -> Self:
        record = type(self)(self.source, fields)
        record.edited, record._first_fields = self.edited, self._first_fields
        record._known = dict(self._known)
        return record
