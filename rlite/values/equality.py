"""When two values are the same in every respect."""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np

from rlite.values.environments import Environment
from rlite.values.language import Call, Closure, Symbol
from rlite.values.vectors import Atomic, Double, List, Value, is_na_real


def identical(x: Value, y: Value) -> bool:
    """Whether type, contents and attributes are equal. NA equals NA, and differs from NaN."""
    if x is y:
        return True
    if x.typeof != y.typeof or len(x) != len(y) or x.attrs.keys() != y.attrs.keys():
        return False
    return _same_contents(x, y) and all(
        identical(attribute, y.attrs[name]) for name, attribute in x.attrs.items()
    )


def fingerprint(x: Value) -> Hashable:
    """A key for hashing, equal for values that are identical."""
    attributes = frozenset((name, fingerprint(item)) for name, item in x.attrs.items())
    return x.typeof, _contents_fingerprint(x), attributes


def _same_contents(x: Value, y: Value) -> bool:
    if isinstance(x, Atomic) and isinstance(y, Atomic):
        equal = x.data == y.data
        if isinstance(x, Double) and x.has_na():
            equal |= x.is_na() & y.is_na() & (is_na_real(x.data) == is_na_real(y.data))
        return bool(equal.all())
    if isinstance(x, List) and isinstance(y, List):
        return all(map(identical, x.items, y.items))
    return _contents_fingerprint(x) == _contents_fingerprint(y)


def _contents_fingerprint(x: Value) -> Hashable:
    if isinstance(x, Double):
        # Adding zero turns -0 into 0.
        return np.where(x.is_na(), np.nan, x.data + 0.0).tobytes(), is_na_real(x.data).tobytes()
    if isinstance(x, Atomic):
        return tuple(x.data.tolist())
    if isinstance(x, List):
        return tuple(map(fingerprint, x.items))
    if isinstance(x, Symbol):
        return x.name
    if isinstance(x, Call):
        return fingerprint(x.function), tuple(map(fingerprint, x.args)), x.arg_names
    if isinstance(x, Closure):
        return fingerprint(List.named(x.defaults)), fingerprint(x.body), id(x.env)
    return id(x.frame) if isinstance(x, Environment) else id(x)
