"""What code can ask or say about the document that it is in."""

from __future__ import annotations

from pathlib import Path

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, LazyDots
from rlite.library.knitr.chunk_options import ChunkDefaults
from rlite.values import NULL, Character, Function, Value
from rlite.values.coercion import as_character

# These concern only what knitr prints while it works.
_WITHOUT_EFFECT = ("progress", "verbose")


class Knitting:
    """The labels of the document's chunks, their folder, and what writes the inline values."""

    def __init__(self) -> None:
        self.labels: list[str] = []
        self.root: Path | None = None
        self.inline_hook: Function | None = None


@builtin("opts_knit$set", visible=False)
def set_knit_options(ctx: Context, options: Dots) -> Value:
    """Set `root.dir`, the working folder of the later chunks of a document.

    > knitr::opts_knit$set(root.dir = ".")
    """
    for name, value in options.items():
        if name == "root.dir":
            folder = ctx.interpreter.resolve("".join(as_character(value).strings(na="")))
            if not folder.is_dir():
                raise RError("cannot change working directory", f"There is no folder '{folder}'.")
            ctx.state(Knitting).root = folder
        elif name not in _WITHOUT_EFFECT:
            warn(f"rlite has no knitr option '{name}', so it has no effect")
    return NULL


@builtin("opts_knit$get")
def get_knit_option(ctx: Context, name: str) -> str | None:
    """`root.dir`, or `rmarkdown.pandoc.to`, which is "html" in a document. Others are `NULL`.

    > knitr::opts_knit$get("root.dir")
    """
    if name == "root.dir" and (root := ctx.state(Knitting).root):
        return str(root)
    return "html" if name == "rmarkdown.pandoc.to" and is_html_output(ctx) else None


@builtin("knit_hooks$set", visible=False)
def set_hooks(ctx: Context, hooks: LazyDots) -> None:
    """Set `inline`, the function that turns the value of inline code into its text.

    > knitr::knit_hooks$set(inline = function(x) format(x, digits = 2))
    """
    for name, hook in hooks.items():
        if name != "inline":
            warn(f"rlite has no knitr hook '{name}', so it has no effect")
        elif isinstance(function := hook.force(), Function):
            ctx.state(Knitting).inline_hook = function
        else:
            raise RError("the 'inline' hook must be a function")


@builtin("all_labels")
def all_labels(ctx: Context) -> Value:
    """The labels of all the chunks of a document, for `ref.label` in an appendix of code.

    > knitr::all_labels()
    """
    labels = ctx.state(Knitting).labels
    return Character.of(labels) if labels else NULL


@builtin("is_latex_output")
def is_latex_output() -> bool:
    """`FALSE`, since no document goes through LaTeX.

    > knitr::is_latex_output()
    """
    return False


@builtin("is_html_output")
def is_html_output(ctx: Context) -> bool:
    """Whether a document is being rendered. As in knitr, Markdown counts as HTML.

    > knitr::is_html_output()
    """
    return ctx.state(ChunkDefaults).is_rendering
