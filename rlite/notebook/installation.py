"""Telling Jupyter where the kernel is."""

from __future__ import annotations

import json
import shlex
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from rlite.errors import RError


def install_kernel(prefix: str | None = None) -> str:
    """Register the kernel for this user, or under a prefix. Gives the folder of its description."""
    if find_spec("ipykernel") is None:
        raise RError(
            "the Jupyter kernel needs the Python package ipykernel",
            f"Install it with: {shlex.quote(sys.executable)} -m pip install ipykernel",
        )
    from jupyter_client.kernelspec import KernelSpecManager

    description = {
        "argv": [sys.executable, "-m", "rlite.notebook.kernel", "-f", "{connection_file}"],
        "display_name": "rlite",
        "language": "R",
    }
    with tempfile.TemporaryDirectory() as scratch:
        # Jupyter copies the folder's permissions, and those of a temporary one are private.
        folder = Path(scratch, "rlite")
        folder.mkdir()
        (folder / "kernel.json").write_text(json.dumps(description, indent=1), "utf-8")
        try:
            return KernelSpecManager().install_kernel_spec(
                str(folder), "rlite", user=prefix is None, prefix=prefix
            )
        except OSError as error:
            raise RError(
                f"cannot install the kernel in '{error.filename}': {error.strerror}"
            ) from None
