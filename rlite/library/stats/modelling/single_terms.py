"""The models that are one term smaller or larger than a fit: `drop1` and `add1`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from rlite.errors import RError, did_you_mean, warn
from rlite.formula.encoding import encode
from rlite.formula.frame import ModelFrame
from rlite.formula.marginality import addable, droppable
from rlite.formula.rewriting import updated
from rlite.formula.terms import Terms
from rlite.interpreter.builtins import builtin
from rlite.interpreter.control import as_formula
from rlite.interpreter.parameters import Context, Unsupported
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.linear.anova import after_na, anova_frame
from rlite.library.stats.linear.lm import LinearModel
from rlite.library.stats.modelling.auxiliary import observe_again
from rlite.library.stats.modelling.contrasts import contrasts_chooser
from rlite.library.stats.modelling.formulas import expanded, formula_from, reformulate
from rlite.library.stats.modelling.model_frames import weights_of
from rlite.library.stats.modelling.models import Model, model_in
from rlite.library.stats.modelling.responses import (
    naming_bad_values,
    response_less_offset,
)
from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design
from rlite.numerics.triangles import Triangle, triangle_of
from rlite.render.elements import format_number
from rlite.stats.comparisons import chi_squared_tests, f_tests
from rlite.stats.linear_model import LinearFit
from rlite.stats.submodels import misfit, ranks_and_deviances
from rlite.syntax.deparse import deparse
from rlite.values import Call, Character, List, Symbol, Value

Test: TypeAlias = Literal["none", "Chisq", "F"]


class Candidates(NamedTuple):
    """A model and its neighbours, each as some columns of one design. The model comes first."""

    frame: ModelFrame
    design: Design
    labels: list[str]
    columns: list[list[int]]


def scope_terms(ctx: Context, model: Terms, scope: Value) -> Terms:
    """The terms of a scope, in which `.` stands for the model's."""
    return Terms(updated(model.formula, formula_from(ctx, scope)))


def _term_sets(ctx: Context, labels: Sequence[str]) -> list[frozenset[str]]:
    each = [Terms(reformulate(ctx, [label])).label_sets for label in labels]
    for label, sets in zip(labels, each, strict=True):
        if len(sets) != 1:
            raise RError(f"'{label}' is not a single term", "Give several terms as a formula.")
    return [sets[0] for sets in each]


def deletions(ctx: Context, model: Model[Any], scope: Value | None) -> Candidates:
    """The model without each term of a scope, which by default has all that may go."""
    terms, assign = model.frame.terms, np.array(model.encoding.assign)
    if scope is None:
        labels = droppable(terms)
    elif isinstance(scope, Character):
        labels = scope.strings()
    else:
        labels = scope_terms(ctx, terms, scope).labels
    columns = [list(range(len(assign)))]
    for label, term in zip(labels, _term_sets(ctx, labels), strict=True):
        if term not in terms.label_sets:
            hint = f"The model has no term {label}. {did_you_mean(label, terms.labels)}"
            raise RError("scope is not a subset of term labels", hint.strip())
        columns.append(np.flatnonzero(assign != terms.label_sets.index(term) + 1).tolist())
    return Candidates(model.frame, model.design, ["<none>", *labels], columns)


def additions(ctx: Context, record: List, model: Model[Any], scope: Value | None) -> Candidates:
    """The model with each term of a scope, on the rows that are complete for all of them."""
    terms = model.frame.terms
    if scope is None:
        raise RError("no terms in scope", "Say what may be added, as in add1(fit, ~ . + x).")
    is_text = isinstance(scope, Character)
    labels = scope.strings() if isinstance(scope, Character) else []
    labels = labels if is_text else addable(terms, scope_terms(ctx, terms, scope))
    if not labels:
        raise RError("no terms in scope for adding to object")
    more = Call("+", [Symbol("."), reformulate(ctx, labels).args[-1]])
    larger = as_formula(updated(terms.formula, Call("~", [more])), model.observed.env)
    frame = observe_again(ctx, model, larger).frame
    if frame.height < model.frame.height:
        warn(f"using the {frame.height}/{model.frame.height} rows from a combined fit")
    contrasts = record.get("contrasts")
    chooser = contrasts_chooser(ctx, contrasts if isinstance(contrasts, List) else None)
    encoding, design = encode(frame, chooser)
    owners = [frozenset(), *frame.terms.label_sets]
    base = {frozenset(), *terms.label_sets}
    columns = [
        [at for at, term in enumerate(encoding.assign) if owners[term] in chosen]
        for chosen in (base, *({*base, term} for term in _term_sets(ctx, labels)))
    ]
    return Candidates(frame, design, ["<none>", *labels], columns)


def single_term_heading(ctx: Context, model: Model[Any], kind: str, scale: float) -> list[str]:
    """The heading of a table of "deletions" or "additions"."""
    known = [f"\nscale:  {format_number(scale, print_settings(ctx))} \n"] if scale > 0 else []
    return [f"Single term {kind}", "\nModel:", *deparse(model.frame.terms.formula), *known]


def _compared(
    candidates: Candidates, triangle: Triangle, sign: int, scale: float, test: Test, k: float
) -> dict[str, Floats]:
    """The columns of the table. `sign` is 1 if the candidates are larger, and -1 if smaller."""
    ranks, deviances = ranks_and_deviances(triangle, candidates.columns)
    # Models of one rank are the same model, and only rounding tells them apart.
    deviances[ranks == ranks[0]] = deviances[0]
    df, explained = sign * (ranks[1:] - ranks[0]) + 0.0, sign * (deviances[0] - deviances[1:]) + 0.0
    misfits = misfit(deviances, candidates.frame.height, scale)
    columns = {
        "Df": after_na(df),
        "Sum of Sq": after_na(explained),
        "RSS": deviances,
        "Cp" if scale > 0 else "AIC": misfits + k * ranks,
    }
    if test == "Chisq":
        columns["Pr(>Chi)"] = after_na(chi_squared_tests(sign * (misfits[0] - misfits[1:]), df, 1))
    elif test == "F":
        larger = slice(1, None) if sign > 0 else slice(1)
        residual_df = triangle.rows - ranks[larger]
        statistics, p_values = f_tests(explained, df, deviances[larger] / residual_df, residual_df)
        columns |= {"F value": after_na(statistics), "Pr(>F)": after_na(p_values)}
    return columns


def _warn_if_exact(fit: LinearFit) -> None:
    if fit.is_exact:
        warn("attempting model selection on an essentially perfect fit is nonsense")


@builtin("drop1", method="lm")
def drop1(
    ctx: Context,
    object: LinearModel,
    scope: Value | None = None,
    scale: float = 0,
    all_cols: Unsupported = None,
    test: Test = "none",
    k: float = 2,
) -> List:
    """What leaving out each term would cost. A main effect stays while its interaction does.

    > drop1(lm(mpg ~ wt * hp + qsec, mtcars), test = "F")
    """
    _warn_if_exact(object.fit)
    candidates = deletions(ctx, object, scope)
    columns = _compared(candidates, object.fit.solution.triangle, -1, scale, test, k)
    heading = single_term_heading(ctx, object, "deletions", scale)
    return anova_frame(columns, candidates.labels, heading)


@builtin("add1", method="lm")
def add1(
    ctx: Context,
    object: List,
    scope: Value | None = None,
    scale: float = 0,
    test: Test = "none",
    x: Unsupported = None,
    k: float = 2,
) -> List:
    """What adding each term of `scope` would gain.

    > add1(lm(mpg ~ wt, mtcars), ~ . + hp + qsec, test = "F")
    """
    model = model_in(object, LinearFit)
    _warn_if_exact(model.fit)
    candidates = additions(ctx, object, model, scope)
    frame, target = candidates.frame, response_less_offset(candidates.frame)
    with naming_bad_values(frame):
        triangle = triangle_of(candidates.design, target, weights_of(frame))
        columns = _compared(candidates, triangle, 1, scale, test, k)
    heading = single_term_heading(ctx, model, "additions", scale)
    return anova_frame(columns, candidates.labels, heading)


@builtin("extractAIC", method="lm")
def extract_aic(fit: LinearModel, scale: float = 0, k: float = 2) -> Floats:
    """The number of coefficients, and the AIC less a constant; or Cp, given a variance `scale`.

    > extractAIC(lm(mpg ~ wt, mtcars))
    """
    rows = fit.frame.height
    used = rows - fit.fit.residual_df
    criterion = misfit(np.array([fit.fit.residual_sum_of_squares]), rows, scale) + k * used
    return np.append(float(used), criterion)


@builtin("drop.scope")
def drop_scope(ctx: Context, terms1: Value, terms2: Value | None = None) -> list[str]:
    """The terms that can leave a model without breaking an interaction or the lower limit.

    > drop.scope(y ~ a * b + c)
    """
    lower = None if terms2 is None else expanded(formula_from(ctx, terms2))
    return droppable(expanded(formula_from(ctx, terms1)), lower)


@builtin("add.scope")
def add_scope(ctx: Context, terms1: Value, terms2: Value) -> list[str]:
    """The terms of a larger model that can join a model with all their parts in place.

    > add.scope(~ a + b, ~ (a + b + c)^2)
    """
    return addable(expanded(formula_from(ctx, terms1)), expanded(formula_from(ctx, terms2)))
