"""Libraries that only some file formats need."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from rlite.errors import RError


@contextmanager
def requiring(package: str, purpose: str) -> Iterator[None]:
    """Turn a failed import into the command that installs the package."""
    try:
        yield
    except ImportError:
        import shlex
        import sys

        raise RError(
            f"reading {purpose} needs the Python package {package}",
            f"Install it with: {shlex.quote(sys.executable)} -m pip install {shlex.quote(package)}",
        ) from None
