"""Principal components from the singular value decomposition."""

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Promise
from rlite.library.base.arrays.linear_algebra import finite_matrix
from rlite.library.base.arrays.margins import scale
from rlite.library.base.arrays.matrices import numbers_of, numeric_matrix
from rlite.library.base.arrays.products import matrix_product
from rlite.library.base.output.printing import print_settings
from rlite.library.stats.modelling.formulas import frame_of
from rlite.library.stats.modelling.models import restore_excluded
from rlite.numerics.rounding import round_to
from rlite.values import MISSING, NULL, Atomic, Call, List, Logical, Value
from rlite.values.attributes import describe, is_numeric
from rlite.values.coercion import as_list, doubles
from rlite.values.conversion import matrix, to_r
from rlite.values.indexing import member
from rlite.values.matching import match_positions

IMPORTANCE = ("Standard deviation", "Proportion of Variance", "Cumulative Proportion")
_FALSE = Logical.of(False)


@builtin("prcomp", method="default")
def prcomp(
    ctx: Context,
    x: Value,
    retx: bool = True,
    center: Value | None = None,
    scale__: Value = _FALSE,
    tol: float | None = None,
    rank__: int | None = None,
) -> Value:
    """The directions in which the columns vary most, from the singular value decomposition.

    `scale. = TRUE` standardises the columns first. `rank.` keeps that many components, and `tol`
    those whose standard deviation is more than that share of the first's.

    > prcomp(cars, scale. = TRUE)
    """
    data = numeric_matrix(ctx, scale(ctx, x, center, scale__))
    spreads = data.attrs.get("scaled:scale", _FALSE)
    if spreads is not _FALSE and not doubles(spreads).all():
        raise RError("cannot rescale a constant/zero column to unit variance")
    numbers = finite_matrix(data)
    _, singular, directions = np.linalg.svd(numbers, full_matrices=False)
    deviations = singular / np.sqrt(max(len(numbers) - 1, 1))
    count = len(singular) if tol is None else int((singular > tol * singular[0]).sum())
    if rank__ is not None:
        if rank__ < 1:
            raise RError("'rank.' must be at least 1")
        count = min(count, rank__)
    rotation = matrix(directions[:count].T, data.dimnames[1], _labels(count))
    result = {
        "sdev": deviations,
        "rotation": rotation,
        "center": data.attrs.get("scaled:center", _FALSE),
        "scale": spreads,
    }
    scores = {"x": matrix_product(data, rotation)} if retx else {}
    return to_r(result | scores).with_class("prcomp")


@builtin("prcomp", method="formula")
@builtin("princomp", method="formula")
def components_of_formula(
    ctx: Context,
    formula: Call,
    data: Value | None = None,
    subset: Promise | None = None,
    na_action: Value | None = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """The principal components of the variables in a one-sided formula, from complete rows.

    > prcomp(~ speed + dist, cars, scale. = TRUE)
    """
    if len(formula.args) != 1:
        raise RError("response not allowed in formula")
    frame = frame_of(ctx, formula, data=data, subset=subset, na_action=na_action)
    for name, variable in frame.pairs():
        if not is_numeric(variable):
            hint = f"'{name}' is {describe(variable)}."
            raise RError("PCA applies only to numerical variables", hint)
    variables = ctx.apply("as.matrix", frame, rownames_force=True)
    result = as_list(ctx.forward(ctx.generic, variables, dots=dots))
    fields = {**dict(result.pairs()), "call": ctx.matched_call()}
    if omission := frame.attrs.get("na.action"):
        for name in fields.keys() & {"x", "scores"}:
            fields[name] = restore_excluded(omission, fields[name])
        fields["na.action"] = omission
    return List.named(fields).with_class(*result.classes)


@builtin("predict", method="prcomp")
def predict_components(ctx: Context, object_: List, newdata: Value | None = None) -> Value:
    """The scores on the components, of new rows or of the original ones.

    > predict(prcomp(cars), data.frame(speed = 10, dist = 30))
    """
    if newdata is None:
        if (scores := object_.get("x")) is None:
            raise RError("no scores are available: refit with 'retx=TRUE'")
        return scores
    rotation = _rotation(object_)
    if variables := rotation.dimnames[0]:
        offered = ctx.apply("colnames", newdata)
        if not isinstance(offered, Atomic) or (match_positions(variables, offered) < 0).any():
            raise RError(
                "'newdata' does not have named columns matching one or more of the original columns"
            )
        newdata = ctx.apply("[", newdata, MISSING, variables, drop=False)
    scaled = scale(ctx, newdata, object_.get("center"), object_.get("scale"))
    return matrix_product(scaled, rotation)


@builtin("summary", method="prcomp")
def summarize_components(object_: List) -> Value:
    """The share of the variance that each component accounts for.

    > summary(prcomp(cars))
    """
    deviations = doubles(object_.get("sdev") or NULL)
    shares = deviations**2 / (deviations**2).sum()
    count = numbers_of(_rotation(object_)).shape[1]
    importance = matrix(
        np.array([deviations, round_to(shares, 5), round_to(shares.cumsum(), 5)]),
        IMPORTANCE,
        (_labels(count) + [""] * len(deviations))[: len(deviations)],
    )
    return List.named({**dict(object_.pairs()), "importance": importance}).with_class(
        "summary.prcomp"
    )


@builtin("print", method="prcomp", visible=False)
def print_components(ctx: Context, x: List, dots: Dots = NO_DOTS) -> Value:
    """Show the standard deviations and the directions of the components.

    > print(prcomp(cars), digits = 3)
    """
    deviations, rotation = x.get("sdev") or NULL, _rotation(x)
    ctx.write(f"Standard deviations (1, .., p={len(deviations)}):\n")
    ctx.forward("print", deviations, dots=dots)
    ctx.write("\nRotation (n x k) = ({} x {}):\n".format(*numbers_of(rotation).shape))
    ctx.forward("print", rotation, dots=dots)
    return x


@builtin("print", method="summary.prcomp", visible=False)
def print_component_summary(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Show the importance of the components.

    > print(summary(prcomp(cars)), digits = 2)
    """
    kept, count = numbers_of(_rotation(x)).shape[1], len(x.get("sdev") or NULL)
    which = f"first k={kept} (out of {count}) " if kept < count else ""
    ctx.write(f"Importance of {which}components:\n")
    settings = print_settings(ctx).for_summary(digits)
    shown = ctx.apply("[", member(x, "importance"), MISSING, np.arange(kept) + 1, drop=False)
    ctx.apply("print", shown, digits=settings.digits)
    return x


def _rotation(components: List) -> Atomic:
    rotation = components.get("rotation")
    if not isinstance(rotation, Atomic) or len(rotation.dim or ()) != 2:
        raise RError("the object has no matrix 'rotation'")
    return rotation


def _labels(count: int) -> list[str]:
    return [f"PC{number + 1}" for number in range(count)]
