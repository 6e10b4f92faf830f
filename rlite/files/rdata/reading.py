"""Reading .rds and .RData files. Nothing in a file is ever run while it is read."""

from __future__ import annotations

import re
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlite.errors import RError
from rlite.files.rdata.codes import HAS_ATTRIBUTES, HAS_TAG, LATIN1, Code
from rlite.files.sources import Content
from rlite.files.text import recognise
from rlite.values import (
    MISSING,
    NA_INTEGER,
    NA_LOGICAL,
    NA_REAL,
    NULL,
    Atomic,
    Call,
    Character,
    Closure,
    Double,
    Environment,
    Expression,
    Integer,
    List,
    Logical,
    Symbol,
    Value,
    Vector,
    check_length,
)
from rlite.values.coercion import as_character, doubles
from rlite.values.environments import MissingArgument
from rlite.values.lazy import RowNumbers
from rlite.values.vectors import is_na_real

_WORKSPACE = re.compile(rb"RD[XAB][23]\n")
_INTEGER = struct.Struct(">i")
_STRING_HEADER = struct.Struct(">ii")
_SHARED_ENVIRONMENTS = {Code.GLOBAL_ENVIRONMENT, Code.BASE_ENVIRONMENT, Code.BASE_NAMESPACE}
_LINKED = {Code.PAIRLIST, Code.CALL, Code.DOTS}
_CALLS = {Code.CALL, Code.CALL_WITH_ATTRIBUTES}
_WITH_ATTRIBUTES = {Code.CALL_WITH_ATTRIBUTES, Code.PAIRLIST_WITH_ATTRIBUTES}
_CELLS = {Code.PAIRLIST, Code.SHARED_CODE, *_CALLS, *_WITH_ATTRIBUTES}
_UNSUPPORTED = {
    Code.COMPLEX: "complex numbers",
    Code.RAW: "raw bytes",
    Code.S4: "an S4 object",
    Code.SPECIAL: "one of R's primitive functions",
    Code.BUILTIN: "one of R's primitive functions",
}


def read_object(content: Content, source: str, global_env: Environment) -> Value:
    """The one object in a decompressed .rds file."""
    if _WORKSPACE.match(content[:5]):
        raise RError("unknown input format", f"{source} was written by save(). Use load().")
    return _Reader(content, 0, source, global_env).read()


def read_workspace(content: Content, source: str, global_env: Environment) -> dict[str, Value]:
    """The variables in a decompressed .RData file."""
    if not _WORKSPACE.match(content[:5]):
        raise RError(
            "bad restore file magic number (file may be corrupted) -- no data loaded",
            f"{source} was not written by save(). If saveRDS() wrote it, use readRDS().",
        )
    variables = _Reader(content, 5, source, global_env).read()
    return _by_name(variables)


class _Reader:
    def __init__(self, content: Content, start: int, source: str, global_env: Environment) -> None:
        self._content, self._at, self._source = content, start, source
        self._global_env = global_env
        self._references: list[Value] = []
        self._strings: dict[bytes, str] = {}

    def read(self) -> Value:
        if self._content[self._at : self._at + 2] != b"X\n":
            raise RError(
                "unknown input format",
                f"{self._source} is not in R's binary format. Files saved with ascii = TRUE "
                "must be saved again without it.",
            )
        self._at += 2
        try:
            version, _, _ = self._integer(), self._integer(), self._integer()
            if version >= 3:
                self._bytes(self._integer())
            return self._next()
        except (struct.error, ValueError, IndexError, RecursionError):
            raise RError(
                "error reading from connection", f"{self._source} is damaged or cut short."
            ) from None

    def _integer(self) -> int:
        number: int = _INTEGER.unpack_from(self._content, self._at)[0]
        self._at += 4
        return number

    def _length(self, item_size: int = 4) -> int:
        length = self._integer()
        if not 0 <= length * item_size <= len(self._content) - self._at:
            raise ValueError("the length runs past the end")
        return length

    def _bytes(self, count: int) -> bytes:
        if not 0 <= count <= len(self._content) - self._at:
            raise ValueError("the text runs past the end")
        self._at += count
        return self._content[self._at - count : self._at]

    def _array(self, dtype: type) -> NDArray[Any]:
        stored = np.dtype(dtype).newbyteorder(">")
        length = self._length(stored.itemsize)
        array = np.frombuffer(self._content, stored, length, self._at)
        self._at += array.nbytes
        return array.astype(dtype)

    def _string(self) -> str | None:
        flags, length = _STRING_HEADER.unpack_from(self._content, self._at)
        self._at += 8
        if length == -1:
            return None
        data = self._bytes(length)
        if flags & LATIN1:
            return data.decode("latin-1")
        if (text := self._strings.get(data)) is None:
            text = self._strings[data] = recognise(data)[0]
        return text

    def _next(self) -> Value:
        return self._item(self._integer())

    def _item(self, flags: int) -> Value:
        code = Code(flags & 0xFF)
        if code in _UNSUPPORTED:
            raise RError(
                f"{self._source} holds {_UNSUPPORTED[code]}, which rlite cannot read",
                "Save only the data, such as a data frame, from R.",
            )
        if code in _SHARED_ENVIRONMENTS:
            return self._global_env
        if code in _LINKED:
            return self._linked_list(flags)
        match code:
            case Code.NULL | Code.UNBOUND:
                return NULL
            case Code.MISSING_ARGUMENT:
                return MISSING
            case Code.EMPTY_ENVIRONMENT:
                return Environment(None, label="R_EmptyEnv")
            case Code.REFERENCE:
                return self._references[(flags >> 8 or self._integer()) - 1]
            case Code.SYMBOL:
                return self._remember(Symbol(self._string() or ""))
            case Code.PACKAGE | Code.NAMESPACE:
                self._integer()
                self._vector(Code.CHARACTER)
                return self._remember(self._global_env)
            case Code.ENVIRONMENT:
                return self._environment()
            case Code.CLOSURE:
                return self._closure(flags)
            case Code.BYTECODE:
                self._integer()
                source = self._source_of_compiled({})
                if flags & HAS_ATTRIBUTES:
                    self._attributes()
                return source
            case Code.PROMISE:
                return self._promise(flags)
            case Code.ALTERNATIVE:
                return self._alternative()
            case Code.POINTER | Code.WEAK_REFERENCE:
                return self._pointer(flags)
        vector = self._vector(code)
        return vector.with_attrs(self._attributes()) if flags & HAS_ATTRIBUTES else vector

    def _remember(self, value: Value) -> Value:
        self._references.append(value)
        return value

    def _vector(self, code: Code) -> Vector:
        match code:
            case Code.LOGICAL:
                data = self._array(np.int32)
                return Logical(np.where(data == NA_INTEGER, NA_LOGICAL, data != 0).astype(np.int8))
            case Code.INTEGER:
                return Integer(self._array(np.int32))
            case Code.DOUBLE:
                data = self._array(np.float64)
                # R stores a signalling NaN, and rlite a quiet one.
                data[is_na_real(data)] = NA_REAL
                return Double(data)
            case Code.CHARACTER:
                return Character.of([self._string() for _ in range(self._length())])
            case Code.LIST | Code.EXPRESSION:
                items = [self._next() for _ in range(self._length())]
                return List(items) if code == Code.LIST else Expression(items)
        raise ValueError("not a vector")

    def _attributes(self) -> dict[str, Value]:
        attrs = _by_name(self._next())
        rows = attrs.get("row.names")
        if isinstance(rows, Integer) and len(rows) == 2 and rows.data[0] == NA_INTEGER:
            attrs["row.names"] = RowNumbers(abs(int(rows.data[1])))
        # Positions in a source file, and data.table's pointer to itself, mean nothing here.
        return {name: x for name, x in attrs.items() if x is not NULL and name != "srcref"}

    def _linked_list(self, flags: int) -> Value:
        is_call = flags & 0xFF == Code.CALL
        attrs: dict[str, Value] = {}
        names, items = [], []
        while flags & 0xFF in _LINKED:
            if flags & HAS_ATTRIBUTES:
                attrs = self._attributes()
            tag = self._next() if flags & HAS_TAG else MISSING
            names.append(tag.name if isinstance(tag, Symbol) else "")
            items.append(self._next())
            flags = self._integer()
        if (tail := self._item(flags)) is not NULL:
            names.append("")
            items.append(tail)
        if is_call:
            return Call(items[0], items[1:], names[1:], attrs=attrs)
        return List(items, attrs).with_names(names if any(names) else None)

    def _environment(self) -> Environment:
        self._integer()
        env = Environment(None)
        self._remember(env)
        parent, frame, table = self._next(), self._next(), self._next()
        if isinstance(parent, Environment) and env not in parent.chain():
            env.parent = parent
        for bucket in (frame, *(table.items if isinstance(table, List) else ())):
            for name, value in _by_name(bucket).items():
                env.set(name, MissingArgument(name) if value is MISSING else value)
        env.attrs = self._attributes()
        return env

    def _closure(self, flags: int) -> Closure:
        attrs = self._attributes() if flags & HAS_ATTRIBUTES else {}
        env = self._next() if flags & HAS_TAG else None
        formals, body = _by_name(self._next()), self._next()
        return Closure(
            formals, body, env if isinstance(env, Environment) else self._global_env, attrs
        )

    def _promise(self, flags: int) -> Value:
        """The value of an argument. One that was never evaluated counts as missing."""
        if flags & HAS_ATTRIBUTES:
            self._attributes()
        is_waiting = bool(flags & HAS_TAG)
        if is_waiting:
            self._next()
        value, _code = self._next(), self._next()
        return MISSING if is_waiting else value

    def _source_of_compiled(self, shared: dict[int, Value]) -> Value:
        """R keeps the code that it compiled as the first constant after the instructions."""
        self._next()
        constants = []
        for _ in range(self._length()):
            kind = self._integer()
            is_compiled = kind == Code.BYTECODE
            constants.append(
                self._source_of_compiled(shared) if is_compiled else self._constant(kind, shared)
            )
        return constants[0]

    def _constant(self, kind: int, shared: dict[int, Value]) -> Value:
        """A constant of compiled code, in which a call that occurs twice is stored once."""
        if kind == Code.SHARED_CODE_REFERENCE:
            return shared.get(self._integer(), NULL)
        if kind not in _CELLS:
            return self._next()
        number = None
        if kind == Code.SHARED_CODE:
            number, kind = self._integer(), self._integer()
        attrs = self._attributes() if kind in _WITH_ATTRIBUTES else {}
        tag, first = self._next(), self._constant(self._integer(), shared)
        rest = self._constant(self._integer(), shared)
        pairs = rest.pairs() if isinstance(rest, List) else []
        names, items = [name for name, _ in pairs], [item for _, item in pairs]
        if kind in _CALLS:
            value: Value = Call(first, items, names, attrs=attrs)
        else:
            value = List.of([first, *items], [tag.name if isinstance(tag, Symbol) else "", *names])
        if number is not None:
            shared[number] = value
        return value

    def _pointer(self, flags: int) -> Value:
        self._remember(NULL)
        if flags & 0xFF == Code.POINTER:
            self._next()
            self._next()
        if flags & HAS_ATTRIBUTES:
            self._next()
        return NULL

    def _alternative(self) -> Value:
        """A vector that R keeps in a compact form, such as 1:n."""
        kind, state, attrs = self._next(), self._next(), self._attributes()
        label = kind.at(0) if isinstance(kind, List) else None
        name = label.name if isinstance(label, Symbol) else "?"
        if name in ("compact_intseq", "compact_realseq"):
            length, start, step = doubles(state).tolist()
            numbers = start + step * np.arange(check_length(length), dtype=np.float64)
            return (Integer if name == "compact_intseq" else Double).of(numbers).with_attrs(attrs)
        if isinstance(state, List) and isinstance(inner := state.at(0), Atomic | List):
            if name == "deferred_string":
                return as_character(inner.bare()).with_attrs(attrs)
            if name.startswith("wrap_"):
                return inner.with_attrs(attrs)
        raise RError(f"{self._source} holds a vector in the form '{name}', which rlite cannot read")


def _by_name(pairs: Value) -> dict[str, Value]:
    return dict(pairs.pairs()) if isinstance(pairs, List) else {}
