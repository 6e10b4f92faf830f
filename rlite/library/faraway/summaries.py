"""The short summary that Faraway's books print."""

from __future__ import annotations

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.output.printing import print_settings
from rlite.render.elements import format_number
from rlite.render.views import TemplateView
from rlite.values import Value
from rlite.values.attributes import describe
from rlite.values.coercion import as_character, doubles
from rlite.values.indexing import member


@builtin("sumary", visible=False)
def sumary(ctx: Context, object: Value) -> Value:
    """Show the coefficients of an `lm` or a `glm` and a line on its fit, and return its summary.

    > sumary(lm(dist ~ speed, cars))
    """
    if not object.inherits("lm") or object.inherits("mlm"):
        raise RError("'object' must be a fit of one response", f"It is {describe(object)}.")
    summary = ctx.apply("summary.glm" if object.inherits("glm") else "summary.lm", object)

    def figure(name: str) -> float:
        return float(doubles(member(summary, name))[0])

    rank, residual_df, columns = map(int, doubles(member(summary, "df")))
    if columns > rank and not object.inherits("glm"):
        ctx.show(TemplateView("faraway_singularities", count=columns - rank))
    ctx.apply("printCoefmat", member(summary, "coefficients"), signif_stars=False)
    sizes = {"rows": rank + residual_df, "rank": rank}
    if object.inherits("glm"):
        family = as_character(member(member(summary, "family"), "family")).strings()[0]
        view = TemplateView(
            "faraway_glm",
            **sizes,
            dispersion=None if family in ("binomial", "poisson") else figure("dispersion"),
            deviance=figure("deviance"),
            null_deviance=figure("null.deviance"),
        )
    else:
        r_squared = format_number(round(figure("r.squared"), 2), print_settings(ctx))
        view = TemplateView("faraway_lm", **sizes, sigma=figure("sigma"), r_squared=r_squared)
    ctx.show(view)
    return summary
