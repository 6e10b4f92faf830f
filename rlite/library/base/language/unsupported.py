"""Parts of R that rlite leaves out. Each says so, rather than being an unknown name."""

from __future__ import annotations

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import LazyDots


@builtin("setClass")
@builtin("setGeneric")
@builtin("setMethod")
@builtin("setValidity")
@builtin("setClassUnion")
@builtin("standardGeneric")
@builtin("validObject")
@builtin("new")
@builtin("slot")
@builtin("@")
def s4_classes(dots: LazyDots) -> None:
    """Not supported: rlite has S3 classes, but not S4.

    > try(setClass("Fit", representation(slope = "numeric")))
    """
    raise RError("S4 classes are not supported", "Use structure() and UseMethod() for S3 classes.")


@builtin("setRefClass")
def reference_classes(dots: LazyDots) -> None:
    """Not supported: rlite has environments, but not reference classes.

    > try(setRefClass("Account"))
    """
    raise RError("reference classes (R5) are not supported", "Keep the state in a new.env().")


@builtin("complex")
@builtin("as.complex")
@builtin("Re")
@builtin("Im")
@builtin("Mod")
@builtin("Arg")
@builtin("Conj")
@builtin("polyroot")
@builtin("fft")
def complex_numbers(dots: LazyDots) -> None:
    """Not supported: rlite has no complex numbers.

    > try(complex(real = 1, imaginary = 2))
    """
    raise RError("complex numbers are not supported")
