"""What becomes of the value of a piece of code, which decides how it is compiled."""

from enum import Enum


class Mode(Enum):
    # Another piece of code uses it or drops it, so its visibility cannot matter.
    USED = 0
    # It may print.
    SHOWN = 1
    # It may print, and it is the function's result: `return(x)` here is just `x`.
    RETURNED = 2
