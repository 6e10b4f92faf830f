"""R's default printing of any value: its contents, then its attributes."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from rlite.render.arrays import array_view, matrix_view
from rlite.render.code import code_lines
from rlite.render.elements import printed_cells
from rlite.render.settings import PrintSettings
from rlite.render.vectors import (
    first_elements,
    indexed_lines,
    named_values,
    omitted_entries,
    shown_count,
)
from rlite.render.views import View
from rlite.values import NULL, Atomic, Call, Character, Expression, List, Value
from rlite.values.attributes import class_of
from rlite.values.frames import is_frame
from rlite.values.names import backticked

_NEVER_SHOWN = frozenset({"names", "dim", "dimnames", "comment", "srcref"})
# A path to an element of a list is cut short at this length.
_LONGEST_PATH = 256
_LONGEST_CELL = 100


class Printer(NamedTuple):
    settings: PrintSettings
    write: Callable[[str], object]
    show: Callable[[View], object]
    # Prints a value by the method of its class, and says whether there was one.
    print_by_method: Callable[[Value], bool]

    def print(self, x: Value, path: str = "") -> None:
        """Print a value, whatever its class. `path` leads to it from the outermost list."""
        if x is NULL:
            self.write("NULL\n")
        elif isinstance(x, Atomic):
            self._atomic(x)
        elif isinstance(x, List) and not isinstance(x, Expression):
            self._list(x, path)
        else:
            self.write("\n".join(code_lines(x, self.settings)) + "\n")
        for name, attribute in x.attrs.items():
            if name not in _NEVER_SHOWN:
                self._part(attribute, f'{path if path.endswith(")") else ""}attr(,"{name}")')

    def _part(self, x: Value, path: str) -> None:
        self.write(path + "\n")
        if "class" not in x.attrs:
            self.print(x, path)
        elif not self.print_by_method(x):
            self.print(x)

    def _atomic(self, x: Atomic) -> None:
        settings = self.settings
        if len(dim := x.dim or ()) > 1:
            self.show(matrix_view(x, settings) if len(dim) == 2 else array_view(x, settings))
            return
        shown = first_elements(x, shown_count(len(x), settings))
        if shown.names is not None and len(shown):
            titles = x.axis_titles
            self.show(named_values(shown, settings, titles.strings()[0] if titles else None))
        elif len(shown) or not len(x):
            self.write(indexed_lines(shown, settings))
        if len(shown) < len(x):
            self.write(omitted_entries(len(x), len(shown)))

    def _list(self, x: List, path: str) -> None:
        if len(x.dim or ()) > 1:
            cells = Character.of([self._cell(item) for item in x.items]).with_attrs(x.attrs)
            self.show(_list_array_view(cells, self.settings))
            return
        if not len(x):
            self.write("named list()\n" if "names" in x.attrs else "list()\n")
        shown = shown_count(len(x), self.settings)
        names = [""] * shown if x.names is None else x.names.tolist()
        for position, name in enumerate(names[:shown]):
            step = "$<NA>" if name is None else f"${backticked(name)}" if name else ""
            step = step or f"[[{position + 1}]]"
            if len(path) + len(step) > _LONGEST_PATH:
                step = "" if len(path) > _LONGEST_PATH else "$..."
            self._part(x.at(position), path + step)
            self.write("\n")
        if shown < len(x):
            self.write(omitted_entries(len(x), shown))

    def _cell(self, item: Value) -> str:
        """An element of a list that is a matrix: itself if it is short, or else what it is."""
        if item is NULL:
            return "NULL"
        if isinstance(item, Atomic) and len(item) == 1:
            item = Character.of(item.strings()) if isinstance(item, Character) else item
            text = printed_cells(item, self.settings)[0]
            return text if len(text) < _LONGEST_CELL else f"{text[: _LONGEST_CELL - 1]} [truncated]"
        if isinstance(item, Atomic | List):
            is_special = is_frame(item) or item.inherits("factor")
            return f"{item.classes[-1] if is_special else class_of(item.bare())[0]},{len(item)}"
        return "expression" if isinstance(item, Call) else "?"


def _list_array_view(cells: Character, settings: PrintSettings) -> View:
    view = matrix_view if len(cells.dim or ()) == 2 else array_view
    return view(cells, settings._replace(quote=False))
