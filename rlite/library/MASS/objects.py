"""Data sets of the MASS package, credited in docs/packages.md."""

from rlite.library.bundled import BundledData

OBJECTS = BundledData(__file__)
