"""The console, and R's data viewer, which needs a window that a script does not have."""

from __future__ import annotations

import sys

from rlite.errors import note
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.values import Value
from rlite.values.attributes import describe


@builtin("View", visible=False)
@builtin("fix", visible=False)
def view(ctx: Context, x: Value, title: str | None = None) -> None:
    """Open no window, and say so. Use `print` or `head` to see data.

    > View(cars)
    """
    subject = title or ctx.label("x")[:60]
    note(f"{ctx.generic}() opens no window in rlite. {subject} is {describe(x)}: try head().")


@builtin("flush.console", visible=False)
def flush_console() -> None:
    """Show at once any output that is waiting to be written.

    > flush.console()
    """
    sys.stdout.flush()
