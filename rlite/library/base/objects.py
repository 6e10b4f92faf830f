"""The constants of the base package."""

import math
import os
import string
import sys
from collections.abc import Callable, Mapping

from rlite import R_VERSION, __version__
from rlite.values import Character, Double, Logical, Value
from rlite.values.conversion import to_r
from rlite.values.vectors import MAX_INTEGER

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_MACHINE = {
    "double.eps": sys.float_info.epsilon,
    "double.neg.eps": sys.float_info.epsilon / 2,
    "double.xmin": sys.float_info.min,
    "double.xmax": sys.float_info.max,
    "double.base": 2,
    "double.digits": 53,
    "double.rounding": 5,
    "double.guard": 0,
    "double.ulp.digits": -52,
    "double.neg.ulp.digits": -53,
    "double.exponent": 11,
    "double.min.exp": -1022,
    "double.max.exp": 1024,
    "integer.max": MAX_INTEGER,
    "sizeof.long": 8,
    "sizeof.longlong": 8,
    "sizeof.longdouble": 0,
    "sizeof.pointer": 8,
}
_VERSION = {
    "major": R_VERSION.partition(".")[0],
    "minor": R_VERSION.partition(".")[2],
    "language": "R",
    "version.string": f"R version {R_VERSION} (rlite {__version__})",
}
_PLATFORM = {
    "OS.type": "windows" if os.name == "nt" else "unix",
    "file.sep": "/",
    "path.sep": os.pathsep,
}

OBJECTS: Mapping[str, Callable[[], Value]] = {
    "pi": lambda: Double.of(math.pi),
    "T": lambda: Logical.of(True),
    "F": lambda: Logical.of(False),
    "letters": lambda: Character.of(list(string.ascii_lowercase)),
    "LETTERS": lambda: Character.of(list(string.ascii_uppercase)),
    "month.name": lambda: Character.of(MONTHS),
    "month.abb": lambda: Character.of([month[:3] for month in MONTHS]),
    ".Machine": lambda: to_r(_MACHINE),
    ".Platform": lambda: to_r(_PLATFORM),
    "R.version": lambda: to_r(_VERSION),
    "version": lambda: to_r(_VERSION),
    "R.version.string": lambda: to_r(_VERSION["version.string"]),
}
