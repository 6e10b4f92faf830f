"""The result of a hypothesis test as R's `htest` list, and how that list prints."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TypeAlias

from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.output.printing import print_settings
from rlite.render.hypothesis_tests import htest_view
from rlite.stats.inference.result import HypothesisTest, Named
from rlite.values import Double, Integer, List, Value
from rlite.values.records import Record

Htest: TypeAlias = Record[HypothesisTest]

# R's tests each list their fields in an order of their own, which scripts see through names().
CHI_SQUARED_FIELDS = "statistic parameter p.value method data.name"
INTERVAL_FIELDS = (
    "statistic parameter p.value conf.int estimate null.value alternative method data.name"
)


def _named(numbers: Named) -> Value | None:
    if not numbers:
        return None
    kind = Integer if all(isinstance(number, int) for number in numbers.values()) else Double
    return kind.of(numbers.values(), numbers.keys())


def _interval(test: HypothesisTest) -> Value | None:
    if test.interval is None:
        return None
    lower, upper, level = test.interval
    return Double.of((lower, upper)).with_attr("conf.level", Double.of(level))


_FIELDS: Mapping[str, Callable[[HypothesisTest], object]] = {
    "statistic": lambda test: _named(test.statistic),
    "parameter": lambda test: _named(test.parameter),
    "p.value": lambda test: test.p_value,
    "conf.int": _interval,
    "estimate": lambda test: _named(test.estimate),
    "null.value": lambda test: _named(test.null_value),
    "stderr": lambda test: test.standard_error,
    "alternative": lambda test: test.alternative,
    "method": lambda test: test.method,
}


def as_htest(test: HypothesisTest, data_name: str, fields: str, *subclasses: str) -> Htest:
    """A test as an R list that has the `fields`, which are separated by spaces."""
    readers = {**_FIELDS, "data.name": lambda _: data_name}
    return Record(test, {name: readers[name] for name in fields.split()}, *subclasses, "htest")


@builtin("print", method="htest", visible=False)
def print_htest(ctx: Context, x: List, digits: int | None = None, prefix: str = "\t") -> Value:
    """Print the result of a test: its name, statistic, p-value, interval and estimates.

    > print(t.test(women$height, mu = 62), digits = 4)
    """
    ctx.show(htest_view(x, print_settings(ctx), digits, prefix))
    return x
