"""Kernel density estimates."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Unsupported
from rlite.library.stats.inference.samples import numbers
from rlite.library.stats.modelling.fields import field_text
from rlite.numerics.arrays import Floats, Mask
from rlite.render.settings import PrintSettings
from rlite.render.views import TemplateView
from rlite.stats import density as estimation
from rlite.stats.density import BANDWIDTH_RULES, KernelName
from rlite.syntax.deparse import deparse
from rlite.values import NULL, Character, List, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import to_r
from rlite.values.frames import make_frame
from rlite.values.language import Call
from rlite.values.vectors import check_length


@builtin("density", method="default")
def density(
    ctx: Context,
    x: Value,
    bw: Value | None = None,
    adjust: float = 1.0,
    kernel: KernelName = "gaussian",
    weights: Doubles | None = None,
    window: KernelName | None = None,
    width: Unsupported = None,
    give_Rkern: Unsupported = None,
    subdensity: bool = False,
    warnWbw: bool = True,
    n: int = 512,
    from_: float | None = None,
    to: float | None = None,
    cut: float = 3.0,
    ext: float = 4.0,
    old_coords: Unsupported = None,
    na_rm: bool = False,
) -> Value:
    """A smooth estimate of the density of a sample, at `n` points.

    `bw` is the kernel's standard deviation, or a rule for it: `"nrd0"` (the default), `"nrd"`,
    `"ucv"`, `"bcv"` or `"SJ"`.

    > density(faithful$eruptions, bw = "SJ")
    """
    values = numbers(x, "x")
    present, finite = ~np.isnan(values), np.isfinite(values)
    if not (na_rm or present.all()):
        raise RError("'x' contains missing values", "To leave them out, give na.rm = TRUE.")
    if weights is None:
        masses = np.full(len(values), 1 / max(present.sum(), 1))
    else:
        masses = _masses(weights, present, subdensity)
        if warnWbw and (bw is None or isinstance(bw, Character)) and np.ptp(weights) > 0:
            warn("Selecting bandwidth *not* using 'weights'")
    bandwidth = adjust * _bandwidth(bw, values[finite])
    if not 0 < bandwidth < np.inf:
        raise RError("'bw' is not positive.", f"The bandwidth is {bandwidth:g}.")
    if n < 1 or not (finite.any() and ext > 0 and np.isfinite((from_ or 0, to or 0, cut)).all()):
        raise RError("invalid grid", "It needs some data, n > 0 and finite 'from', 'to' and 'cut'.")
    estimate = estimation.kernel_density(
        values[finite],
        bandwidth,
        kernel=window or kernel,
        weights=masses[finite],
        points=check_length(n),
        start=from_,
        stop=to,
        cut=cut,
        margin=ext,
    )
    call = ctx.matched_call()
    fields = {
        "x": estimate.x,
        "y": estimate.y,
        "bw": bandwidth,
        "n": present.sum(),
        "old.coords": False,
        "call": Call("density.default", call.args, call.arg_names),
        "data.name": ctx.label("x"),
        "has.na": False,
    }
    return to_r(fields).with_class("density")


@builtin("print", method="density", visible=False)
def print_density(ctx: Context, x: List, digits: int | None = None) -> Value:
    """Print the bandwidth of a density estimate, and a summary of its points.

    > print(density(cars$speed), digits = 3)
    """
    shown = PrintSettings(digits=4).with_digits(digits).digits
    bandwidths = doubles(x.get("bw") or NULL).tolist()
    heading = TemplateView(
        "density",
        call="".join(deparse(x.get("call") or NULL)),
        data_name=field_text(x, "data.name"),
        count=field_text(x, "n"),
        bandwidth="".join(f"{bandwidth:.{shown}g}" for bandwidth in bandwidths),
    )
    ctx.show(heading)
    summary = ctx.apply("summary", make_frame({name: x.get(name) or NULL for name in "xy"}))
    ctx.apply("print", summary, digits=digits)
    return x


@builtin("bw.nrd0")
def bw_nrd0(x: Doubles) -> float:
    """Silverman's rule of thumb for a bandwidth, which `density` uses by default.

    > bw.nrd0(faithful$eruptions)
    """
    return estimation.silverman_bandwidth(_finite(x))


@builtin("bw.nrd")
def bw_nrd(x: Doubles) -> float:
    """Scott's rule of thumb for a bandwidth.

    > bw.nrd(faithful$eruptions)
    """
    return estimation.scott_bandwidth(_finite(x))


@builtin("bw.ucv")
def bw_ucv(x: Doubles) -> float:
    """A bandwidth by unbiased cross-validation.

    > bw.ucv(faithful$eruptions)
    """
    return estimation.unbiased_cv_bandwidth(_finite(x))


@builtin("bw.bcv")
def bw_bcv(x: Doubles) -> float:
    """A bandwidth by biased cross-validation.

    > bw.bcv(faithful$eruptions)
    """
    return estimation.biased_cv_bandwidth(_finite(x))


@builtin("bw.SJ")
def bw_sj(
    x: Doubles,
    nb: Unsupported = None,
    lower: Unsupported = None,
    upper: Unsupported = None,
    method: Literal["ste", "dpi"] = "ste",
) -> float:
    """The bandwidth of Sheather and Jones, by solving their equation or by direct plug-in.

    > bw.SJ(faithful$eruptions)
    """
    return estimation.sheather_jones_bandwidth(_finite(x), solve=method == "ste")


def _bandwidth(bw: Value | None, x: Floats) -> float:
    if bw is not None and len(bw) != 1:
        raise RError("'bw' must be one number or the name of a rule")
    if bw is not None and not isinstance(bw, Character):
        return float(numbers(bw, "bw")[0])
    if len(x) < 2:
        raise RError("need at least 2 points to select a bandwidth automatically")
    rule = BANDWIDTH_RULES.get("nrd0" if bw is None else bw.strings()[0].lower())
    if rule is None:
        raise RError("unknown bandwidth rule", f"The rules are: {', '.join(BANDWIDTH_RULES)}.")
    return rule(x)


def _masses(weights: Floats, present: Mask, subdensity: bool) -> Floats:
    """The weights. If they sum to one, they still do without those of the missing values."""
    if len(weights) != len(present):
        raise RError(
            "'x' and 'weights' have unequal length", f"They have {len(present)} and {len(weights)}."
        )
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise RError("'weights' must all be finite and not negative")
    if abs(weights.sum() - 1) < 1.5e-8:
        return weights / float(weights[present].sum())
    if not subdensity:
        warn("sum(weights) != 1  -- will not get true density")
    return weights


def _finite(x: Floats) -> Floats:
    if not np.isfinite(x).all():
        raise RError("'x' contains missing or infinite values")
    return x
