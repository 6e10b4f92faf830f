"""Fits that were read from a file.

A file holds a fit as a plain list. The numbers that `summary` and `predict` work from are not in
it, but its model frame is, so the model is fitted again and then checked against the list.
"""

from __future__ import annotations

import numpy as np

from rlite.errors import RError, note, without_notices
from rlite.formula.memory import BASES, SUMMARIES, function_names
from rlite.interpreter.parameters import Context
from rlite.library.stats.modelling.fields import field_text
from rlite.library.stats.modelling.models import Model, restore_excluded
from rlite.stats.families import FAMILIES
from rlite.values import NULL, Call, Character, List, Symbol, Value
from rlite.values.coercion import as_list, doubles
from rlite.values.frames import height, is_frame, make_frame, row_labels
from rlite.values.indexing import member
from rlite.values.records import Record

_CLASSES = {"lm", "glm", "aov", "mlm", "maov", "manova"}
_CODINGS = {f"contr.{name}" for name in ("treatment", "sum", "helmert", "poly", "SAS")}
_LOST_OFFSET = (
    "a saved fit does not keep what its offset took from the data, such as a mean; "
    "put offset() in the formula, and fit again"
)
_EXTRAS = "weights", "offset"


def revived(ctx: Context, saved: List) -> Value:
    """A working fit for a saved one, or the list itself if it cannot give one."""
    frame, terms = saved.get("model") or NULL, saved.get("terms")
    if not (_CLASSES.issuperset(saved.classes) and is_frame(frame) and isinstance(terms, Call)):
        return saved
    # The first fit has already given its warnings.
    try:
        with without_notices():
            fit, failure = _refitted(ctx, saved, terms, frame), "its coefficients were changed"
    except RError as error:
        fit, failure = NULL, error.message
    if not isinstance(fit, Record) or not _agree(saved, fit):
        note(f"a saved model was read as a plain list: {failure}")
        return saved
    _recall_origin(fit.source, saved, terms, frame)
    # Fields are worked out on first use, so a new record sees the origin.
    fit = fit.with_field("call", fit.source.call)
    for name, value in saved.pairs():
        if name in ("formula", "data") or name not in fit.name_list():
            fit = fit.with_field(name, value)
    return fit.with_class(*saved.classes)


def _refitted(ctx: Context, saved: List, terms: Call, frame: List) -> Value:
    # A coding may name a function, and reading a file must not call one of the file's choosing.
    own = [column.attrs.get("contrasts") for column in frame.items]
    for coding in (*own, *as_list(member(saved, "contrasts")).items):
        if isinstance(coding, Character) and not _CODINGS.issuperset(coding.strings()):
            raise RError("its contrasts are not R's own")
    count = len(terms.attrs.get("variables", NULL)) - 1
    columns = Call("list", [Symbol(name) for name in frame.name_list()[:count]])
    omission = member(saved, "na.action")
    settings: dict[str, object] = {
        "data": _with_dropped_rows(frame, omission),
        "contrasts": saved.get("contrasts"),
        "na_action": "na.exclude" if omission.inherits("exclude") else "na.omit",
    }
    for name in _EXTRAS:
        if frame.get(f"({name})"):
            settings[name] = ctx.promise(Symbol(f"({name})"))
    if saved.inherits("glm"):
        family = member(saved, "family")
        name = field_text(family, "family")
        if name not in FAMILIES:
            raise RError(f"rlite lacks its family, '{name}'")
        settings["family"] = ctx.apply(name, member(family, "link"))
        settings["control"] = saved.get("control")
    fitter = "glm" if saved.inherits("glm") else "lm"
    return ctx.apply(fitter, terms.with_attr("predvars", columns), **settings)


def _with_dropped_rows(frame: List, omission: Value) -> List:
    """The frame with rows of NA where the fit dropped some, so that it drops them again."""
    if not len(omission):
        return frame
    dropped, total = doubles(omission), height(frame) + len(omission)
    if len(np.intersect1d(dropped, np.arange(1, total + 1))) != len(omission):
        raise RError("its record of dropped rows is damaged")
    padding = omission.with_class("exclude")
    labels = restore_excluded(padding, row_labels(frame).with_names(row_labels(frame))).names
    columns = [(name, restore_excluded(padding, column)) for name, column in frame.pairs()]
    return make_frame(columns, labels)


def _agree(saved: List, fit: List) -> bool:
    """Whether two fits have the same coefficients, where the first could estimate them."""
    before, after = (doubles(member(each, "coefficients")) for each in (saved, fit))
    if len(before) != len(after):
        return False
    known = ~np.isnan(before)
    noise = 1e-10 * np.abs(before[known]).max(initial=0)
    return np.allclose(before[known], after[known], rtol=1e-5, atol=noise)


def _recall_origin(model: Model[object], saved: List, terms: Call, frame: List) -> None:
    """Give a model the call that first made it, and the code for its variables on new rows."""
    model.call = call = member(saved, "call")
    given = dict(call.arguments()) if isinstance(call, Call) else {}
    if not (SUMMARIES | BASES).isdisjoint(function_names(given.get("offset", NULL))):
        given["offset"] = Call("stop", [Character.of(_LOST_OFFSET)])
    codes = terms.attrs.get("predvars")
    model.observed = model.observed._replace(
        codes=codes.args if isinstance(codes, Call) else model.frame.terms.variables,
        extra_codes={f"({name})": given[name] for name in _EXTRAS if name in given},
        inputs={name: x for name, x in model.observed.inputs.items() if frame.get(name)},
    )
