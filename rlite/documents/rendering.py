"""`rlite render`: a file in, a document out."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from rlite.documents.source import read_document
from rlite.documents.weaving import weave
from rlite.errors import RError
from rlite.files.atomic import write_atomically
from rlite.files.sources import cannot_open

FORMATS = (".html", ".md", ".txt")


def render(text: str, name: str, output: Path, tell: Callable[[str], object]) -> None:
    """Run the file `name`, whose content is `text`, and write it to `output`.

    Its suffix is one of `FORMATS`. Warnings go to `tell`. After an error, nothing has been written.
    """
    _check_output(output, Path(name))

    def warn(line: int, message: str) -> None:
        tell(f"{name}:{line}: Warning: {message}\n")

    woven = weave(read_document(text, name), tell)
    for field in woven.title_block.lacking():
        warn(woven.title_block.line_of(field), f"rlite does nothing with '{field}'")
    # Each format has libraries that the others need not load.
    if output.suffix.lower() == ".html":
        from rlite.documents.as_html import as_html

        content = as_html(woven, warn)
    elif output.suffix.lower() == ".md":
        from rlite.documents.as_text import as_markdown

        content, figures = as_markdown(woven, f"{output.stem}_files")
        _write_figures(figures, output.parent)
    else:
        from rlite.documents.as_text import as_text

        content = as_text(woven)
    write_atomically(output, content.encode(errors="replace"))


def _check_output(output: Path, source: Path) -> None:
    """Refuse now what would otherwise fail after the code has run."""
    if not output.parent.is_dir():
        raise RError(f"cannot write '{output}'", f"There is no folder '{output.parent}'.")
    if output.exists() and source.exists() and output.samefile(source):
        raise RError(f"cannot write '{output}'", "It is the file that is being rendered.")


def _write_figures(figures: dict[str, bytes], folder: Path) -> None:
    for name, content in figures.items():
        path = folder / name
        try:
            path.parent.mkdir(exist_ok=True)
        except OSError as error:
            raise cannot_open(str(path.parent), error) from None
        write_atomically(path, content)
