"""The data sets of ggplot2, credited in docs/ggplot2.md."""

from rlite.library.bundled import BundledData

OBJECTS = BundledData(__file__)
