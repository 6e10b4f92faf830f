"""The view of an `htest` list, which a user may have built or edited."""

from __future__ import annotations

import textwrap

from rlite.render.arrays import matrix_view
from rlite.render.elements import format_atomic, format_number
from rlite.render.pvalues import format_p_value
from rlite.render.settings import PrintSettings
from rlite.render.vectors import indexed_lines, named_values
from rlite.render.views import TemplateView, Text, View
from rlite.values import NULL, Atomic, Character, Double, List, Value
from rlite.values.coercion import as_character, doubles

_RELATIONS = {"less": "less than", "greater": "greater than", "two.sided": "not equal to"}


def htest_view(test: List, options: PrintSettings, digits: int | None, prefix: str) -> View:
    """Whichever of the usual fields the list has."""
    settings = options.with_digits(digits)
    alternative = " ".join(_words(test.get("alternative"), options))
    null_value = test.get("null.value") or NULL
    results = _results(test, settings)
    return TemplateView(
        "htest",
        prefix=prefix,
        method_lines=_wrap(" ".join(_words(test.get("method"), options)), options),
        data_name="".join(_words(test.get("data.name"), options)),
        results=results,
        result_lines=_wrap(
            ", ".join(f"{name} {sign}{number}" for name, sign, number in results), options
        ),
        alternative=alternative,
        claim=_claim(null_value, alternative, options) if len(null_value) == 1 else None,
        null_values=_values(null_value, settings) if len(null_value) > 1 else None,
        interval=_interval(test.get("conf.int"), options, settings),
        estimates=_values(test.get("estimate"), settings),
    )


def _results(test: List, settings: PrintSettings) -> list[tuple[str, str, str]]:
    """The statistic, parameters and p-value, each as a name, a spaced sign and a number."""
    shorter = settings._replace(digits=max(1, settings.digits - 2))
    results = [
        (name, "= ", text.strip())
        for field in (test.get("statistic") or NULL, test.get("parameter") or NULL)
        for name, text in zip(field.name_list(), _formatted(field, shorter), strict=True)
    ]
    for p in doubles(test.get("p.value") or NULL).tolist():
        text = format_p_value(p, settings._replace(digits=max(1, settings.digits - 3)))
        number = text.lstrip("< ")
        results.append(("p-value", text.removesuffix(number) or "= ", number))
    return results


def _claim(null_value: Value, alternative: str, options: PrintSettings) -> dict[str, str]:
    return {
        "subject": null_value.name_list()[0],
        "relation": _RELATIONS.get(alternative, ""),
        "value": " ".join(_words(null_value, options)),
    }


def _interval(
    interval: Value | None, options: PrintSettings, settings: PrintSettings
) -> dict[str, str] | None:
    if interval is None or len(interval) < 2:
        return None
    percent = Double(100 * doubles(interval.attrs.get("conf.level", NULL)))
    lower, upper = _formatted(Double(doubles(interval)[:2]), settings)
    return {"percent": "".join(_words(percent, options)), "lower": lower, "upper": upper}


def _values(x: Value | None, settings: PrintSettings) -> View | None:
    if not isinstance(x, Atomic):
        return None
    if len(x.dim or ()) == 2:
        return matrix_view(x, settings)
    return Text(indexed_lines(x, settings)) if x.names is None else named_values(x, settings)


def _formatted(x: Value, settings: PrintSettings) -> list[str]:
    if isinstance(x, List):
        return [", ".join(_formatted(item, settings)) for item in x.items]
    if isinstance(x, Atomic) and not isinstance(x, Character):
        return format_atomic(x, settings)
    return as_character(x).strings()


def _words(x: Value | None, settings: PrintSettings) -> list[str]:
    """The elements as `cat` writes them."""
    if isinstance(x, Double):
        return [format_number(number, settings) for number in x.tolist()]
    return as_character(x or NULL).strings()


def _wrap(text: str, settings: PrintSettings) -> list[str]:
    width = max(1, -(-9 * settings.width // 10) - 1)
    words = " ".join(text.split())
    return textwrap.wrap(words, width, break_long_words=False, break_on_hyphens=False) or [""]
