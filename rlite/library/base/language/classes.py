"""Classes and S3 dispatch."""

from __future__ import annotations

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.calls import Return, invoke, next_method, use_method
from rlite.interpreter.generics import subject_position
from rlite.interpreter.machine import Dispatch, Frame
from rlite.interpreter.parameters import NO_LAZY_DOTS, Context, LazyDots, Strings
from rlite.library.base.language.call_stack import own_frame
from rlite.values import MISSING, NULL, Character, Integer, Value, Vector
from rlite.values.attributes import class_of, dispatch_classes, mode_of, set_attribute
from rlite.values.coercion import VECTOR_TYPES, coerce
from rlite.values.environments import box, value_of


@builtin("class")
def class_(x: Value) -> Character:
    """The class attribute, or else the kind of value.

    > class(1:3); class(cars)
    """
    return Character.of(class_of(x))


@builtin("oldClass")
def old_class(x: Value) -> Value:
    """The class attribute, or `NULL`.

    > oldClass(1:3)
    """
    return x.attrs.get("class", NULL)


@builtin("class<-")
@builtin("oldClass<-")
def set_class(x: Value, value: Value) -> Value:
    """Set the class. The name of a basic type converts to that type.

    > x <- list(); class(x) <- "survey"; inherits(x, "survey")
    """
    name = value.strings()[0] if isinstance(value, Character) and len(value) == 1 else ""
    if name in VECTOR_TYPES or name in ("matrix", "array", "function"):
        x = x.with_attr("class", None)
        keeps_type = name not in VECTOR_TYPES or (name == "numeric" and isinstance(x, Integer))
        return x if keeps_type else coerce(x, VECTOR_TYPES[name])
    return set_attribute(x, "class", value)


@builtin("unclass")
def unclass(x: Value) -> Value:
    """A value without its class attribute.

    > unclass(factor(c("b", "a")))
    """
    if x.typeof == "environment" and x.classes:
        raise RError("cannot unclass an environment")
    return x.with_attr("class", None)


@builtin("inherits")
def inherits(x: Value, what: Strings, which: bool = False) -> bool | Integer:
    """Whether a value has any of these classes; with `which`, the place of each.

    > inherits(cars, "data.frame")
    """
    classes = class_of(x)
    if which:
        return Integer.of([classes.index(name) + 1 if name in classes else 0 for name in what])
    return not set(what).isdisjoint(classes)


@builtin("is")
def is_(object: Value, class2: str) -> bool:
    """Whether a value is of a class, counting the implicit ones.

    > is(1L, "numeric")
    """
    return class2 in dispatch_classes(object) + class_of(object)


@builtin("typeof")
def typeof(x: Value) -> str:
    """How a value is stored.

    > typeof(1); typeof(1L)
    """
    return x.typeof


@builtin("mode")
@builtin("storage.mode")
def mode(ctx: Context, x: Value) -> str:
    """The broad type of a value. `storage.mode` tells integers from doubles.

    > mode(1L); storage.mode(1L)
    """
    return x.typeof if ctx.generic == "storage.mode" and isinstance(x, Vector) else mode_of(x)


@builtin("mode<-")
@builtin("storage.mode<-")
def set_mode(x: Vector, value: str) -> Value:
    """Convert to another type, keeping the attributes.

    > m <- diag(2); storage.mode(m) <- "integer"; m
    """
    if value not in VECTOR_TYPES or x.inherits("factor"):
        raise RError(f"invalid to change the storage mode of this value to '{value}'")
    return coerce(x, VECTOR_TYPES[value])


@builtin("UseMethod", visible=None)
def use_method_(ctx: Context, generic: str, object: Value = MISSING) -> Value:
    """Hand the current call to the method for the class of its first argument.

    > area <- function(shape) UseMethod("area"); area.default <- function(shape) NA; area(1)
    """
    frame = own_frame(ctx, "UseMethod called from outside a function")
    subject = _subject(frame) if object is MISSING else object
    try:
        method, dispatch = use_method(frame.caller, generic, subject)
    except RError:
        method, dispatch = use_method(frame.env, generic, subject)
    arguments, names = frame.arguments, frame.names
    result = invoke(ctx.interpreter, method, frame.call, frame.caller, arguments, names, dispatch)
    raise Return(frame.env, result)


@builtin("NextMethod", visible=None)
def next_method_(
    ctx: Context,
    generic: str | None = None,
    object: Value | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
) -> Value:
    """Call the method for the next class on the same arguments, and on any that are added.

    As in R, `object` takes no part in choosing the method.

    > toString.money <- function(x, ...) paste("$", NextMethod())
    > toString(structure(5, class = "money"))
    """
    frame = own_frame(ctx, "NextMethod called from outside a method dispatch")
    current = frame.dispatch or _dispatch_by_name(frame, generic)
    method, dispatch = next_method(ctx.interpreter, frame.env, current)
    kept = [
        (name, argument)
        for name, argument in zip(frame.names, frame.arguments, strict=True)
        if not name or name not in dots.names
    ]
    names, arguments = zip(*kept, *dots.items(), strict=True) if kept or dots else ((), ())
    return box(
        invoke(ctx.interpreter, method, frame.call, frame.caller, arguments, names, dispatch)
    )


def _subject(frame: Frame) -> Value:
    if not frame.arguments:
        return NULL
    first_formal = next(iter(frame.function.defaults), "")
    return value_of(frame.arguments[subject_position(first_formal, frame.names)])


def _dispatch_by_name(frame: Frame, generic: str | None) -> Dispatch:
    """Where dispatch would stand, for a method that was called by its own name."""
    classes, name = dispatch_classes(_subject(frame)), frame.call.head
    for at, one in enumerate(classes, start=1):
        if name.endswith(f".{one}"):
            return Dispatch(generic or name.removesuffix(f".{one}"), "", classes[at:])
    return Dispatch(generic or name.partition(".")[0], "", classes)
