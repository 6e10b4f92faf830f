"""Family and link objects, which say how a generalized linear model treats its response."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from rlite.errors import RError, did_you_mean
from rlite.interpreter.builtins import Builtin, as_builtin, builtin
from rlite.interpreter.parameters import Context, Doubles, Promise
from rlite.library.stats.modelling.fields import field_text
from rlite.numerics.arrays import Floats
from rlite.render.views import TemplateView
from rlite.stats.families import FAMILIES, VARIANCES, Family, Outcome, quasi
from rlite.stats.links import LINKS, Check, Curve, Link, power_link
from rlite.values import NA_REAL, Character, Double, Function, List, Symbol, Value
from rlite.values.coercion import doubles
from rlite.values.indexing import member
from rlite.values.records import Record


def _of_means(curve: Curve) -> Builtin:
    def at_means(mu: Double) -> Value:
        return Double(curve(mu.data), mu.attrs)

    return as_builtin(at_means)


def _of_predictors(curve: Curve) -> Builtin:
    def at_predictors(eta: Double) -> Value:
        return Double(curve(eta.data), eta.attrs)

    return as_builtin(at_predictors)


def _validity(check: Check) -> Builtin:
    def is_valid(x: Doubles) -> bool:
        return check(x)

    return as_builtin(is_valid)


def _recycled(*vectors: Floats) -> list[Floats]:
    return [np.resize(vector, len(vectors[0])) for vector in vectors]


def _deviances(family: Family) -> Builtin:
    def deviances(y: Double, mu: Doubles, wt: Doubles) -> Value:
        response, means, weights = _recycled(y.data, mu, wt)
        return Double(weights * family.variance.deviance(response, means), y.attrs)

    return as_builtin(deviances)


def _aic(family: Family) -> Builtin:
    def aic(y: Doubles, n: Doubles, mu: Doubles, wt: Doubles, dev: float = NA_REAL) -> float:
        if family.log_likelihood is None:
            return NA_REAL
        y, n, mu, wt = _recycled(y, n, mu, wt)
        return 2 * (family.nuisance_parameters - family.log_likelihood(Outcome(y, wt, n), mu, dev))

    return as_builtin(aic)


_LINK_FIELDS: Mapping[str, Callable[[Link], object]] = {
    "linkfun": lambda link: _of_means(link.predictor),
    "linkinv": lambda link: _of_predictors(link.mean),
    "mu.eta": lambda link: _of_predictors(link.slope),
    "valideta": lambda link: _validity(link.allows),
    "name": lambda link: link.name,
}
_FAMILY_FIELDS: Mapping[str, Callable[[Family], object]] = {
    "family": lambda family: family.name,
    "link": lambda family: family.link.name,
    "linkfun": lambda family: _LINK_FIELDS["linkfun"](family.link),
    "linkinv": lambda family: _LINK_FIELDS["linkinv"](family.link),
    "variance": lambda family: _of_means(family.variance.at),
    "dev.resids": _deviances,
    "aic": _aic,
    "mu.eta": lambda family: _LINK_FIELDS["mu.eta"](family.link),
    "validmu": lambda family: _validity(family.variance.allows),
    "valideta": lambda family: _LINK_FIELDS["valideta"](family.link),
    "dispersion": lambda family: float(family.dispersion or NA_REAL),
}
_QUASI_FIELDS = {**_FAMILY_FIELDS, "varfun": lambda family: family.variance.name}


def family_record(family: Family) -> Record[Family]:
    return Record(family, _QUASI_FIELDS if family.name == "quasi" else _FAMILY_FIELDS, "family")


def family_from(ctx: Context, given: Value) -> Family:
    """The family that a name, a function such as `binomial` or a family object stands for."""
    if isinstance(given, Character) and len(given) == 1:
        name = given.strings()[0]
        function = ctx.find_function(name)
        if function is None:
            hint = did_you_mean(name, FAMILIES) or f"The families are {', '.join(FAMILIES)}."
            raise RError(f"object '{name}' of mode 'function' was not found", hint)
        given = function
    if isinstance(given, Builtin) and given.name == "gamma":
        raise RError("'family' not recognized", "The family is Gamma, with a capital.")
    if isinstance(given, Function):
        given = ctx.apply(given)
    if not isinstance(given, Record) or not isinstance(given.source, Family):
        hint = "If that is the data, name it: data = ..." if given.inherits("data.frame") else ""
        raise RError("'family' not recognized", hint)
    if given.edited:
        raise RError(
            f"the field '{min(given.edited)}' of this family was changed",
            "rlite fits only its own families, though with any link.",
        )
    return given.source


def _named_link(name: str) -> Link:
    if name not in LINKS:
        raise RError(f"‘{name}’ link not recognised", f"The links are {', '.join(LINKS)}.")
    return LINKS[name]


def _name_or_value(given: Promise, known: Mapping[str, Any]) -> str | Value:
    """An argument that may be a bare word, as in `link = log`."""
    if isinstance(given.expression, Symbol) and given.expression.name in known:
        return given.expression.name
    value = given.force()
    return value.strings()[0] if isinstance(value, Character) and len(value) == 1 else value


def link_from(ctx: Context, given: Promise | None, default: Link) -> Link:
    if given is None:
        return default
    link = _name_or_value(given, LINKS)
    if isinstance(link, str):
        return _named_link(link)
    if not link.inherits("link-glm"):
        raise RError("'link' must be the name of a link, or an object of class \"link-glm\"")
    if isinstance(link, Record) and isinstance(link.source, Link) and not link.edited:
        return link.source
    return _users_link(ctx, link)


def _users_link(ctx: Context, link: Value) -> Link:
    def part(name: str) -> Curve:
        function = member(link, name)
        if not isinstance(function, Function):
            raise RError(f"the link has no function '{name}'")
        return lambda x: np.resize(doubles(ctx.apply(function, x)), len(x))

    allows = part("valideta")
    name = field_text(link, "name")
    return Link(
        name, part("linkfun"), part("linkinv"), part("mu.eta"), lambda eta: bool(allows(eta).all())
    )


@builtin("binomial")
@builtin("poisson")
@builtin("gaussian")
@builtin("Gamma")
@builtin("inverse.gaussian")
@builtin("quasibinomial")
@builtin("quasipoisson")
def standard_family(ctx: Context, link: Promise | None = None) -> Value:
    """A family for `glm`, with its canonical link unless another is named.

    The links are logit, probit, cloglog, cauchit, identity, log, sqrt, inverse and "1/mu^2".

    > binomial(link = "probit")
    """
    family = FAMILIES[ctx.generic]
    return family_record(family._replace(link=link_from(ctx, link, family.link)))


@builtin("quasi")
def quasi_family(
    ctx: Context, link: Promise | None = None, variance: Promise | None = None
) -> Value:
    """A family for `glm` that assumes only a link and how the variance depends on the mean.

    > quasi(link = "log", variance = "mu^2")
    """
    name = ctx.label("variance").replace(" ", "") if variance else "constant"
    if variance and name not in VARIANCES:
        name = str(_name_or_value(variance, VARIANCES)).replace(" ", "")
    if name not in VARIANCES:
        raise RError("'variance' is invalid", f"It must be one of {', '.join(VARIANCES)}.")
    return family_record(quasi(link_from(ctx, link, LINKS["identity"]), VARIANCES[name]))


@builtin("make.link")
def make_link(link: str) -> Value:
    """The functions of a link: itself, its inverse and the derivative of that.

    > make.link("logit")$linkinv(0)
    """
    return Record(_named_link(link), _LINK_FIELDS, "link-glm")


@builtin("power")
def power(lambda_: float = 1) -> Value:
    """The link that raises the mean to a power.

    > quasi(link = power(1 / 3), variance = "mu")
    """
    if not np.isfinite(lambda_):
        raise RError("invalid argument 'lambda'")
    return Record(power_link(lambda_), _LINK_FIELDS, "link-glm")


@builtin("family", method="lm")
def family_of_fit(object: List) -> Value:
    """The family of a fit.

    > family(glm(am ~ wt, binomial, mtcars))
    """
    return object.get("family") or family_record(FAMILIES["gaussian"])


@builtin("print", method="family", visible=False)
def print_family(ctx: Context, x: List) -> Value:
    """Show the names of a family and of its link."""
    family, link = (field_text(x, at) for at in ("family", "link"))
    ctx.show(TemplateView("family", family=family, link=link))
    return x
