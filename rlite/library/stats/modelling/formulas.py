"""Making formulas, changing them, and taking them apart into terms."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlite.errors import RError
from rlite.formula.rewriting import updated, with_terms
from rlite.formula.terms import Terms, sum_of, terms_of
from rlite.interpreter.builtins import builtin
from rlite.interpreter.control import as_formula
from rlite.interpreter.parameters import (
    NO_LAZY_DOTS,
    Context,
    Integers,
    LazyDots,
    Promise,
    Strings,
    Unsupported,
)
from rlite.syntax.parser import parse
from rlite.values import NULL, Call, Character, Environment, Integer, List, Symbol, Value
from rlite.values.attributes import describe
from rlite.values.coercion import as_list
from rlite.values.conversion import matrix
from rlite.values.frames import is_frame
from rlite.values.subscripts import positions_of


def formula_from(ctx: Context, x: Value, env: Environment | None = None) -> Call:
    """A formula from one, from its text or code, from a fit, or from a data frame's columns."""
    if isinstance(x, Character) and len(x):
        x = _parsed(" ".join(x.strings()))
    elif is_frame(x) and len(x):
        first, *others = (Symbol(name) for name in x.name_list())
        x = x.attrs.get("terms") or Call("~", [first, sum_of(others)] if others else [first])
    elif isinstance(x, List):
        call = x.get("call")
        given = call.to_list().get("formula") if isinstance(call, Call) else None
        x = x.get("terms") or x.get("formula") or given or x
    if not isinstance(x, Call) or x.head != "~" or not 1 <= len(x.args) <= 2:
        raise RError("invalid formula", f"A formula looks like y ~ x, but this is {describe(x)}.")
    return x if ".Environment" in x.attrs else as_formula(x, env or ctx.env)


def environment_of(ctx: Context, formula: Value) -> Environment:
    env = formula.attrs.get(".Environment")
    return env if isinstance(env, Environment) else ctx.env


def expanded(formula: Call, data: Value | None = None) -> Terms:
    """The terms of a formula or of a terms object, in which `.` means the columns of `data`."""
    if formula.attrs.get("order") is not None and not _is_sorted(formula.attrs["order"]):
        return Terms(formula.bare(), keep_order=True)
    return terms_of(formula, data.name_list() if isinstance(data, List) else None)


def frame_of(ctx: Context, formula: Value, **arguments: Value | Promise | None) -> List:
    """What `model.frame` gives for a formula and those of its arguments that are not `None`."""
    given = {name: argument for name, argument in arguments.items() if argument is not None}
    return as_list(ctx.apply("model.frame", formula, **given))


def terms_object(terms: Terms, env: Environment, codes: Sequence[Value] | None = None) -> Call:
    """The formula with the attributes by which R describes its terms."""
    factors = np.zeros((len(terms.variables), len(terms.masks)), dtype=np.int32)
    for term, members in enumerate(terms.members):
        factors[members, term] = [1 + terms.needs_every_level(term, at) for at in members]
    attrs: dict[str, Value] = {
        "variables": Call("list", terms.variables),
        **({"offset": Integer.of(np.add(terms.offsets, 1))} if terms.offsets else {}),
        "factors": matrix(factors, terms.variable_labels, terms.labels)
        if terms.masks
        else Integer.of(()),
        "term.labels": Character.of(terms.labels),
        "order": Integer.of([len(members) for members in terms.members]),
        "intercept": Integer.of(terms.has_intercept),
        "response": Integer.of(terms.has_response),
        "class": Character.of(("terms", "formula")),
        ".Environment": env,
    }
    if codes is not None:
        attrs["predvars"] = Call("list", codes)
    return terms.formula.with_attrs(attrs)


@builtin("formula", method="default")
def formula(ctx: Context, x: Value, env: Environment | None = None) -> Call:
    """The formula of a fit, with any `.` written out; or the formula that text spells.

    > formula(lm(Volume ~ ., trees))
    """
    found = formula_from(ctx, x, env)
    return as_formula(found, environment_of(ctx, found))


@builtin("as.formula")
def as_formula_(ctx: Context, object: Value, env: Environment | None = None) -> Value:
    """Make a formula from text or code.

    > as.formula(paste("mpg ~", paste(c("wt", "hp"), collapse = " + ")))
    """
    return object if object.inherits("formula") else formula(ctx, object, env)


@builtin("~")
def tilde(ctx: Context, dots: LazyDots) -> Call:
    """A formula: the response on the left, and the terms that explain it on the right.

    `a + b` adds terms, `a:b` is an interaction, `a * b` is `a + b + a:b`, `a / b` is `a + a:b`,
    `(a + b)^2` crosses up to an order, `- a` removes a term and `0 +` the intercept. `.` means
    all other columns. Arithmetic goes inside `I()`.

    > lm(mpg ~ wt * factor(am) + I(wt^2), mtcars)
    """
    return as_formula(Call("~", [promise.force() for promise in dots.promises]), ctx.env)


@builtin("reformulate")
def reformulate(
    ctx: Context,
    termlabels: Strings,
    response: Value | None = None,
    intercept: bool = True,
    env: Environment | None = None,
) -> Call:
    """Make a formula from the text of its terms.

    > reformulate(c("wt", "hp"), response = "mpg")
    """
    right = _parsed(" + ".join(termlabels or ["1"]) + ("" if intercept else " - 1"))
    if isinstance(response, Character) and len(response) == 1:
        text = response.strings()[0]
        try:
            response = _parsed(text)
        except RError:
            response = Symbol(text)
    if response is not None and not isinstance(response, Call | Symbol):
        raise RError("'response' must be a single string, a name or a call")
    return as_formula(Call("~", [right] if response is None else [response, right]), env or ctx.env)


@builtin("terms", method="default")
def terms_of_fit(x: Value) -> Value:
    """The terms of a formula or a fit: the formula, with attributes that describe each term.

    > attr(terms(y ~ a * b), "term.labels")
    """
    found = (x.get("terms") if isinstance(x, List) else None) or x.attrs.get("terms")
    if found is None and not x.inherits("terms"):
        raise RError("no terms component nor attribute", f"This is {describe(x)}.")
    return found or x


@builtin("terms", method="formula")
def terms_of_formula(
    ctx: Context,
    x: Call,
    specials: Unsupported = None,
    abb: Unsupported = None,
    data: Value | None = None,
    neg_out: Unsupported = None,
    keep_order: bool = False,
    simplify: bool = False,
) -> Call:
    """Expand a formula. `keep.order` leaves interactions where they were written."""
    if x.inherits("terms"):
        return x
    terms = expanded(x, data)
    if keep_order:
        terms = Terms(terms.formula, keep_order=True)
    result = terms_object(terms, environment_of(ctx, x))
    return (
        with_terms(terms, range(len(terms.masks))).with_attrs(result.attrs) if simplify else result
    )


@builtin("print", method="terms", visible=False)
def print_terms(ctx: Context, x: Value) -> Value:
    """Show the formula and then each of its attributes."""
    ctx.apply("print.default", x.with_attr("class", None))
    return x


@builtin("labels", method="terms")
def term_labels(object: Value) -> Value:
    """The labels of the terms."""
    return terms_of_fit(object).attrs["term.labels"]


@builtin("delete.response")
def delete_response(ctx: Context, termobj: Call) -> Call:
    """Terms without their response.

    > formula(delete.response(terms(y ~ x)))
    """
    if len(termobj.args) < 2:
        return termobj
    return _part_of(ctx, termobj, Call("~", termobj.args[1:]))


def _part_of(ctx: Context, whole: Call, formula: Call) -> Call:
    """The terms of part of a terms object, in its order and with its code for new rows."""
    keep_order = not _is_sorted(whole.attrs.get("order", NULL))
    part, codes = Terms(formula, keep_order=keep_order), whole.attrs.get("predvars")
    if not isinstance(codes, Call):
        return terms_object(part, environment_of(ctx, whole))
    by_label = dict(zip(expanded(whole).variable_labels, codes.args, strict=True))
    kept = [by_label[label] for label in part.variable_labels]
    return terms_object(part, environment_of(ctx, whole), kept)


@builtin("drop.terms")
def drop_terms(
    ctx: Context, termobj: Call, dropx: Integers | None = None, keep_response: bool = False
) -> Call:
    """Terms without those at some positions.

    > formula(drop.terms(terms(y ~ a + b), 1, keep.response = TRUE))
    """
    terms = expanded(termobj)
    kept = with_terms(
        terms, [at for at in range(len(terms.masks)) if dropx is None or at + 1 not in dropx]
    )
    rest = kept if keep_response else Call("~", kept.args[-1:])
    return _part_of(ctx, termobj, rest)


@builtin("[", method="terms")
def some_terms(ctx: Context, termobj: Call, i: Value) -> Call:
    """Terms with only those that a subscript picks, and any response.

    > formula(terms(y ~ a + b + c)[-1])
    """
    terms = expanded(termobj)
    chosen = positions_of(i, len(terms.masks)).tolist()
    if max(chosen, default=-1) >= len(terms.masks):
        raise RError("subscript out of bounds", f"There are {len(terms.masks)} terms.")
    return _part_of(ctx, termobj, with_terms(terms, chosen))


@builtin("update", method="formula")
@builtin("update", method="character")
def update_formula(ctx: Context, old: Value, new: Value) -> Call:
    """Change a formula. A `.` stands for what was on that side."""
    before = formula_from(ctx, old)
    return as_formula(updated(before, formula_from(ctx, new)), environment_of(ctx, before))


@builtin("update", method="default")
def update(
    ctx: Context,
    object: Value,
    formula__: Value | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
    evaluate: bool = True,
) -> Value:
    """Fit a model again with a changed formula or other arguments.

    > update(lm(mpg ~ wt, mtcars), . ~ . + hp, subset = cyl > 4)
    """
    call = get_call(object)
    if not isinstance(call, Call):
        raise RError("need an object with call component", f"This is {describe(object)}.")
    changes = {name: promise.expression for name, promise in dots.items()}
    if formula__ is not None:
        changes["formula"] = update_formula(ctx, object, formula__)
    arguments = [(name, changes.pop(name, code)) for name, code in call.arguments()]
    arguments = [pair for pair in (*arguments, *changes.items()) if pair[1] is not NULL]
    changed = Call(call.function, [code for _, code in arguments], [name for name, _ in arguments])
    return ctx.evaluate(changed) if evaluate else changed


@builtin("getCall", method="default")
def get_call(x: Value) -> Value:
    """The call that made a fit.

    > getCall(lm(dist ~ speed, cars))
    """
    return (x.get("call") if isinstance(x, List) else None) or NULL


@builtin("offset")
def offset(object: Value) -> Value:
    """In a formula, a term whose coefficient is fixed at 1.

    > lm(log(Volume) ~ log(Girth) + offset(log(Height)), trees)
    """
    return object


def _parsed(text: str) -> Value:
    statements = parse(text, "<formula>")
    if len(statements) != 1:
        raise RError("invalid formula", f'"{text}" is not one piece of code.')
    return statements[0].expression


def _is_sorted(order: Value) -> bool:
    return not isinstance(order, Integer) or bool((np.diff(order.data) >= 0).all())
