"""R's data viewer, which needs a window that a script does not have."""

from __future__ import annotations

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
