"""R's values and the rules that they follow. No value changes once other code can see it."""

from rlite.values.environments import Environment, Promise
from rlite.values.language import MISSING, Call, Closure, Expression, Function, Symbol
from rlite.values.vectors import (
    NA_INTEGER,
    NA_LOGICAL,
    NA_REAL,
    NULL,
    Atomic,
    Attributes,
    Character,
    Double,
    Integer,
    List,
    Logical,
    Value,
    Vector,
    check_length,
)

__all__ = [
    "MISSING",
    "NA_INTEGER",
    "NA_LOGICAL",
    "NA_REAL",
    "NULL",
    "Atomic",
    "Attributes",
    "Call",
    "Character",
    "Closure",
    "Double",
    "Environment",
    "Expression",
    "Function",
    "Integer",
    "List",
    "Logical",
    "Promise",
    "Symbol",
    "Value",
    "Vector",
    "check_length",
]
