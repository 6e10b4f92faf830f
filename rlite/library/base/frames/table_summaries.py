"""`summary` of a table of counts."""

from __future__ import annotations

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Numeric
from rlite.library.base.output.printing import print_settings
from rlite.numerics.rounding import zap_small
from rlite.render.elements import format_numbers
from rlite.render.pvalues import format_p_values
from rlite.render.views import TemplateView
from rlite.stats.mutual_independence import mutual_independence
from rlite.syntax.deparse import deparse
from rlite.values import NULL, List, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import to_r


@builtin("summary", method="table")
def summarise_table(ctx: Context, object_: Numeric) -> Value:
    """The size of a table, and a chi-squared test that its factors are independent.

    > summary(table(mtcars$am, mtcars$vs))
    """
    dim = object_.dim or (len(object_),)
    fields: dict[str, object] = {"n.vars": len(dim), "n.cases": ctx.apply("sum", object_)}
    if len(dim) > 1:
        test = mutual_independence(doubles(object_).reshape(dim, order="F"))
        fields |= {
            "statistic": test.statistic,
            "parameter": test.df,
            "approx.ok": test.is_reliable,
            "p.value": test.p_value,
            "call": object_.attrs.get("call"),
        }
    return to_r(fields).with_class("summary.table")


@builtin("print", method="summary.table", visible=False)
def print_table_summary(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show the summary of a table.

    > print(summary(Titanic), digits = 3)
    """
    usual = print_settings(ctx)
    settings = usual.with_digits(max(1, usual.digits - 3) if digits is None else digits)
    if x.get("n.cases") is None:
        raise RError("'x' must inherit from class \"summary.table\"")
    cases, factors, statistic, df, p, reliable = (
        doubles(x.get(name) or NULL)
        for name in ("n.cases", "n.vars", "statistic", "parameter", "p.value", "approx.ok")
    )
    call = x.get("call") or NULL
    statistic = zap_small(statistic, settings.digits)
    view = TemplateView(
        "table_summary",
        call="" if call is NULL else "\n".join(deparse(call)),
        cases="".join(format_numbers(cases, usual)),
        factors="".join(format_numbers(factors, usual)),
        statistic="".join(format_numbers(statistic, usual)),
        df="".join(format_numbers(df, usual)),
        p_value="".join(format_p_values(p, settings, eps=0)),
        is_reliable=bool(reliable.all()),
    )
    ctx.show(view)
    return x
