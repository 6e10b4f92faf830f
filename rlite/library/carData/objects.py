"""Data sets of the carData package, credited in docs/datasets.md."""

from rlite.library.bundled import BundledData

OBJECTS = BundledData(__file__)
