"""Whether two values are the same, or nearly so, and if not how they differ."""

import math
import sys
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles
from rlite.library.base.time.time_conversion import as_column_of_times
from rlite.numerics.arrays import Floats
from rlite.numerics.digits import number_to_text
from rlite.numerics.summation import mean
from rlite.syntax.deparse import deparse
from rlite.values import NULL, Atomic, Character, Environment, List, Logical, Value
from rlite.values.attributes import class_of, mode_of
from rlite.values.coercion import as_character, as_list, doubles
from rlite.values.equality import identical as are_identical
from rlite.values.factors import is_factor

_TOLERANCE = math.sqrt(sys.float_info.epsilon)
_TIME_TOLERANCE = 1e-3


@builtin("identical")
def identical(x: Value, y: Value) -> bool:
    """Whether two values have exactly the same type, contents and attributes.

    > identical(c(1, 2), 1:2)
    """
    return are_identical(x, y)


@builtin("all.equal", method="default")
def all_equal(
    ctx: Context,
    target: Value,
    current: Value,
    tolerance: float = _TOLERANCE,
    scale: Doubles | None = None,
    countEQ: bool = False,
    *,
    check_attributes: bool = True,
    check_names: bool = True,
    check_class: bool = True,
    use_names: bool = True,
) -> bool | list[str]:
    """TRUE if two values are equal but for rounding; otherwise, sentences on how they differ.

    Numbers are compared by their mean difference, relative to the mean size of `target` or to
    `scale`. Use `isTRUE(all.equal(...))` in a condition.

    > all.equal(0.1 + 0.2, 0.3)
    > all.equal(1, 1.1)
    """
    if scale is not None and not (len(scale) and (scale > 0).all()):
        raise RError("'scale' must be positive")
    comparison = _Comparison(
        tolerance, scale, countEQ, check_attributes, check_names, check_class, use_names
    )
    target, current = (as_column_of_times(ctx, x) for x in (target, current))
    return list(comparison.differences(target, current)) or True


class _Comparison(NamedTuple):
    tolerance: float
    scale: Floats | None
    count_equal: bool
    check_attributes: bool
    check_names: bool
    check_class: bool
    use_names: bool

    def differences(self, target: Value, current: Value) -> Iterator[str]:
        if target is NULL:
            if current is not NULL:
                yield f"target is NULL, current is {_data_class(current)}"
        elif isinstance(target, Atomic) and target.inherits("POSIXct"):
            yield from self._times(target, current)
        elif is_factor(target):
            yield from self._factors(target, current)
        elif isinstance(target, Atomic):
            yield from self._attributes(target, current)
            yield from self._vectors(target, current)
        elif isinstance(target, List):
            yield from self._attributes(target, current)
            yield from self._lists(target, current)
        elif isinstance(target, Environment) and isinstance(current, Environment):
            if target is not current:
                yield from self._lists(*(_by_name(env.variables()) for env in (target, current)))
        elif deparse(target) != deparse(current):
            is_formula = target.inherits("formula")
            yield (
                "formulas differ in contents"
                if is_formula
                else "target, current do not match when deparsed"
            )

    def _times(self, target: Atomic, current: Value) -> Iterator[str]:
        """Times are compared in seconds: relative to their size, half a minute is as nothing."""
        if not isinstance(current, Atomic) or not current.inherits("POSIXct"):
            yield "'current' is not a POSIXt"
            return
        zones = [
            "".join(as_character(x.attrs.get("tzone", NULL)).strings()[:1])
            for x in (target, current)
        ]
        if zones[0] != zones[1]:
            yield "'tzone' attributes are inconsistent ('{}' and '{}')".format(*zones)
        tolerance = _TIME_TOLERANCE if self.tolerance == _TOLERANCE else self.tolerance
        in_seconds = self._replace(tolerance=tolerance, scale=np.ones(1))
        yield from in_seconds.differences(
            *(x.without_attrs("class", "tzone") for x in (target, current))
        )

    def _factors(self, target: Value, current: Value) -> Iterator[str]:
        if not is_factor(current):
            yield "'current' is not a factor"
            return
        yield from self._attributes(target, current)
        yield from self._vectors(as_character(target), as_character(current))

    def _attributes(self, target: Value, current: Value) -> Iterator[str]:
        if not self.check_attributes:
            return
        if mode_of(target) != mode_of(current):
            yield f"Modes: {mode_of(target)}, {mode_of(current)}"
        if len(target) != len(current) and mode_of(target) != mode_of(current):
            yield f"Lengths: {len(target)}, {len(current)}"
        if self.check_names:
            yield from self._names(target.names, current.names)
        ours, theirs = (_by_name(dict(x.attrs), "names") for x in (target, current))
        for difference in self._replace(check_names=True).differences(ours, theirs):
            yield f"Attributes: < {difference} >"

    def _names(self, target: Character | None, current: Character | None) -> Iterator[str]:
        if target and current:
            common = np.arange(min(len(target), len(current)))
            found = self._vectors(target.take(common), current.take(common))
            yield from (f"Names: {each}" for each in found)
        elif target:
            yield "names for target but not for current"
        elif current:
            yield "names for current but not for target"

    def _lists(self, target: Value, current: Value) -> Iterator[str]:
        current = as_list(current) if isinstance(current, Atomic) else current
        if not isinstance(target, List) or not isinstance(current, List):
            if target is not current:
                yield "current is not list-like"
            return
        if len(target) != len(current):
            shorter = min(len(target), len(current))
            yield f"Length mismatch: comparison on first {shorter} components"
        pairs = zip(target.pairs(), current.pairs(), strict=False)
        for number, ((name, ours), (other_name, theirs)) in enumerate(pairs, start=1):
            label = f"“{name}”" if name and name == other_name and self.use_names else number
            yield from (f"Component {label}: {each}" for each in self.differences(ours, theirs))

    def _vectors(self, target: Atomic, current: Value) -> Iterator[str]:
        classes = _data_class(target), _data_class(current)
        if not isinstance(current, Atomic) or (self.check_class and classes[0] != classes[1]):
            yield "target is {}, current is {}".format(*classes)
            return
        is_numeric = not isinstance(target, Character | Logical)
        if len(target) != len(current):
            lengths = f"({len(target)}, {len(current)})"
            if is_numeric:
                yield f"Numeric: lengths {lengths} differ"
                return
            common = np.arange(min(len(target), len(current)))
            how = "string compare" if isinstance(target, Character) else "comparison"
            unit = "" if isinstance(target, Character) else " components"
            yield f"Lengths {lengths} differ ({how} on first {len(common)}{unit})"
            target, current = target.take(common), current.take(common)
        absent = target.is_na()
        if (absent != current.is_na()).any():
            yield (
                f"'is.NA' value mismatch: {current.is_na().sum()} in current "
                f"{absent.sum()} in target"
            )
        elif is_numeric:
            yield from self._numbers(doubles(target), doubles(current))
        elif count := np.count_nonzero((target.data != current.data) & ~absent):
            noun = "string" if isinstance(target, Character) else "element"
            yield f"{count} {noun} mismatch{'es' if count > 1 else ''}"

    def _numbers(self, target: Floats, current: Floats) -> Iterator[str]:
        known = ~np.isnan(target)
        unequal = known & (target != current)
        if not unequal.any():
            return
        counted = unequal | (known & np.isfinite(target)) if self.count_equal else unequal
        gaps = np.abs(target - current)[counted]
        if self.scale is not None:
            difference = mean(gaps / np.resize(self.scale, len(target))[counted])
            kind = "absolute" if (self.scale == 1).all() else "scaled"
        elif self.tolerance < (size := mean(np.abs(target[counted]))) < math.inf:
            difference, kind = mean(gaps) / size, "relative"
        else:
            difference, kind = mean(gaps), "absolute"
        if not difference <= self.tolerance:
            yield f"Mean {kind} difference: {number_to_text(difference, 7)}"


def _data_class(x: Value) -> str:
    return class_of(x)[0] if x.classes or x.dim else mode_of(x)


def _by_name(items: dict[str, Value], left_out: str = "") -> Value:
    names = sorted(items.keys() - {left_out})
    return List.named({name: items[name] for name in names}) if names else NULL
