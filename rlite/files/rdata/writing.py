"""Writing .rds and .RData files, in version 2 of the format, which every current R reads."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Mapping

import numpy as np

from rlite.errors import RError
from rlite.files.rdata.codes import ASCII, HAS_ATTRIBUTES, HAS_TAG, IS_OBJECT, UTF8, Code
from rlite.values import (
    MISSING,
    NA_INTEGER,
    NULL,
    Atomic,
    Call,
    Character,
    Closure,
    Double,
    Environment,
    Expression,
    Function,
    Integer,
    List,
    Symbol,
    Value,
)
from rlite.values.coercion import as_integer
from rlite.values.grouping import distinct
from rlite.values.lazy import RowNumbers

# The format's version, the R that is taken to have written it, and the oldest R that reads it.
_HEADER = b"X\n" + struct.pack(">iii", 2, 0x040500, 0x020300)
_CODES = {
    "logical": Code.LOGICAL,
    "integer": Code.INTEGER,
    "double": Code.DOUBLE,
    "character": Code.CHARACTER,
}


def object_bytes(value: Value, global_env: Environment) -> bytes:
    """The uncompressed content of an .rds file."""
    writer = _Writer(global_env)
    writer.item(value)
    return b"".join(writer.blocks)


def workspace_bytes(variables: Mapping[str, Value], global_env: Environment) -> bytes:
    """The uncompressed content of an .RData file."""
    writer = _Writer(global_env)
    writer.pairs(variables.items())
    return b"RDX2\n" + b"".join(writer.blocks)


def _string(text: str | None) -> bytes:
    if text is None:
        return struct.pack(">ii", Code.STRING, -1)
    data = text.encode(errors="replace")
    return struct.pack(">ii", Code.STRING | (ASCII if text.isascii() else UTF8), len(data)) + data


def _with_portable_functions(family: List, env: Environment) -> List:
    """A family in which each built-in is a closure that asks for it again, in R or in rlite."""
    name, link = (family.get(field) or NULL for field in ("family", "link"))
    remade = Call("do.call", [name, Call("list", [link], ["link"])])
    items = [
        Closure({"...": MISSING}, Call(Call("$", [remade, Symbol(field)]), [Symbol("...")]), env)
        if isinstance(item, Function) and not isinstance(item, Closure)
        else item
        for field, item in family.pairs()
    ]
    return List(items, family.attrs)


class _Writer:
    def __init__(self, global_env: Environment) -> None:
        self.blocks = [_HEADER]
        self._shared = list(global_env.chain())
        self._references: dict[str | int, int] = {}

    def _integers(self, *numbers: int) -> None:
        self.blocks.append(struct.pack(f">{len(numbers)}i", *numbers))

    def _opening(self, code: int, value: Value) -> None:
        flags = HAS_ATTRIBUTES * bool(value.attrs) | IS_OBJECT * ("class" in value.attrs)
        self._integers(code | flags)

    def _is_repeat(self, key: str | int) -> bool:
        """Refer back to a symbol or an environment that is already written, if it is."""
        if key in self._references:
            self._integers(Code.REFERENCE, self._references[key])
            return True
        self._references[key] = len(self._references) + 1
        return False

    def item(self, value: Value) -> None:
        if value is NULL or value is MISSING:
            self._integers(Code.NULL if value is NULL else Code.MISSING_ARGUMENT)
        elif isinstance(value, Symbol):
            if not self._is_repeat(value.name):
                self._integers(Code.SYMBOL)
                self.blocks.append(_string(value.name))
        elif isinstance(value, Atomic):
            self._atomic(value)
        elif isinstance(value, List):
            if value.inherits("family"):
                value = _with_portable_functions(value, self._shared[0])
            self._opening(Code.EXPRESSION if isinstance(value, Expression) else Code.LIST, value)
            self._integers(len(value))
            for item in value.items:
                self.item(item)
            self._attributes(value)
        elif isinstance(value, Call):
            self._call(value)
        elif isinstance(value, Closure):
            self._opening(Code.CLOSURE | HAS_TAG, value)
            self._attributes(value)
            self.item(value.env)
            self.pairs(value.defaults.items())
            self.item(value.body)
        elif isinstance(value, Environment):
            self._environment(value)
        else:
            raise RError("cannot save a built-in function", "Save the data, and fit again.")

    def pairs(self, pairs: Iterable[tuple[str, Value]]) -> None:
        for name, value in pairs:
            self._cell(name)
            self.item(value)
        self._integers(Code.NULL)

    def _cell(self, name: str) -> None:
        self._integers(Code.PAIRLIST | HAS_TAG * bool(name))
        if name:
            self.item(Symbol(name))

    def _attributes(self, value: Value) -> None:
        if value.attrs:
            self.pairs((name, _compact(name, item)) for name, item in value.attrs.items())

    def _atomic(self, vector: Atomic) -> None:
        self._opening(_CODES[vector.typeof], vector)
        self._integers(len(vector))
        if isinstance(vector, Character):
            codes, texts = distinct(vector)
            encoded = np.array([_string(text) for text in texts.tolist()], dtype=object)
            self.blocks.append(b"".join(encoded[codes].tolist()))
        elif isinstance(vector, Double):
            self.blocks.append(vector.data.astype(">f8").tobytes())
        else:
            self.blocks.append(as_integer(vector).data.astype(">i4").tobytes())
        self._attributes(vector)

    def _call(self, call: Call) -> None:
        self._opening(Code.CALL, call)
        self._attributes(call)
        self.item(call.function)
        arguments = call.arguments()
        if call.head == "function" and arguments and isinstance(formals := call.args[0], List):
            self._cell("")
            self.pairs(formals.pairs())
            arguments = arguments[1:]
        self.pairs(arguments)

    def _environment(self, env: Environment) -> None:
        if env.parent is None and not len(env):
            self._integers(Code.EMPTY_ENVIRONMENT)
        elif env in self._shared:
            self._integers(Code.GLOBAL_ENVIRONMENT)
        elif not self._is_repeat(id(env)):
            self._integers(Code.ENVIRONMENT, 0)
            self.item(env.parent or Environment(None))
            self.pairs(env.variables().items())
            self._integers(Code.NULL)
            self.pairs(env.attrs.items())


def _compact(name: str, attribute: Value) -> Value:
    if name == "row.names" and isinstance(attribute, RowNumbers) and len(attribute):
        return Integer.of([NA_INTEGER, -len(attribute)])
    return attribute
