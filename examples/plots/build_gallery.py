"""Write docs/gallery.md and its pictures from the scripts in this folder."""

from pathlib import Path

from rlite.graphics.display import Page
from rlite.graphics.export import paletted, to_png
from rlite.library.grDevices.devices import Devices
from rlite.session import Session

EXAMPLES = Path(__file__).parent
DOCS = EXAMPLES.parents[1] / "docs"
INTRODUCTION = """# Gallery

`python examples/plots/build_gallery.py` writes this page from the scripts in
[examples/plots](../examples/plots). [Plots](plots.md) describes the functions.
"""


def draw(code: str) -> Page:
    with Session() as session:
        devices = session.interpreter.state(Devices)
        devices.collect(width=540, height=432)
        session.run(code)
        (page,) = devices.take_pages()
    return page


def gallery() -> tuple[str, dict[str, Page]]:
    """The Markdown, and each page by the path that it links to."""
    sections, pages = [INTRODUCTION], {}
    for script in sorted(EXAMPLES.glob("*.rl")):
        comment, code = script.read_text("utf-8").split("\n", 1)
        title, path = comment.removeprefix("# "), f"gallery/{script.stem}.png"
        pages[path] = draw(code)
        sections.append(f"## {title}\n\n```r\n{code}```\n\n![{title}]({path})\n")
    return "\n".join(sections), pages


if __name__ == "__main__":
    markdown, pictures = gallery()
    (DOCS / "gallery.md").write_text(markdown, "utf-8")
    for name, picture in pictures.items():
        (DOCS / name).write_bytes(paletted(to_png(picture, dpi=96)))
