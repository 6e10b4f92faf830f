"""Pages as PNG, SVG and PDF. matplotlib is imported when the first page is drawn.

The same page always gives the same bytes: files hold no date and no random names.
"""

from __future__ import annotations

import base64
import html
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from rlite.errors import caution
from rlite.graphics.display import Page

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SCREEN_DPI = 144
# Beyond so many shapes, the crowded marks of a vector file are stored as pixels.
_MOST_SVG_SHAPES, _MOST_PDF_SHAPES = 1500, 20_000
_SVG_DPI, _PDF_DPI = 110, 200
_TIFF_CODECS = {"none": "raw", "lzw": "tiff_lzw", "zip": "tiff_adobe_deflate", "rle": "packbits"}
_SETTINGS: dict[Any, object] = {
    "agg.path.chunksize": 1000,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "lines.scale_dashes": True,
    "pdf.fonttype": 42,
    "savefig.bbox": None,
    "savefig.facecolor": "auto",
    "savefig.transparent": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "rlite",
    "svg.image_inline": True,
    "text.hinting": "no_hinting",
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "font.serif": ["DejaVu Serif"],
    "font.monospace": ["DejaVu Sans Mono"],
}


@contextmanager
def _drawing() -> Iterator[None]:
    """Our settings in place of the user's, and one warning for all missing glyphs."""
    from matplotlib import rc_context

    with rc_context(_SETTINGS), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        yield
    codes = re.findall(r"Glyph (\d+)", " ".join(str(warning.message) for warning in caught))
    if codes:
        missing = "".join(dict.fromkeys(chr(int(code)) for code in codes))
        caution(f"the plot's font has no glyphs for '{missing}'", "An svg() file shows them.")


def _figure(page: Page, dpi: float, most_shapes: float = float("inf")) -> Figure:
    from rlite.graphics.artists import to_figure

    return to_figure(page, dpi, most_shapes)


def to_bitmap(
    page: Page, kind: str, dpi: float = SCREEN_DPI, quality: int = 75, compression: str = "none"
) -> bytes:
    """A page as a "png", "bmp", "jpeg" (with `quality`) or "tiff" (with `compression`) file."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from PIL import Image

    with _drawing():
        pixels, size = FigureCanvasAgg(_figure(page, dpi)).print_to_buffer()  # type: ignore[no-untyped-call]
    image = Image.frombytes("RGBA", size, pixels)
    if kind != "png" or image.getchannel("A").getextrema()[0] == 255:
        image = Image.alpha_composite(Image.new("RGBA", size, "white"), image).convert("RGB")
    file = io.BytesIO()
    options: dict[str, dict[str, object]] = {
        "jpeg": {"quality": quality},
        "tiff": {"compression": _TIFF_CODECS[compression]},
    }
    image.save(file, kind, dpi=(dpi, dpi), **options.get(kind, {}))
    return file.getvalue()


def to_png(page: Page, dpi: float = SCREEN_DPI) -> bytes:
    return to_bitmap(page, "png", dpi)


def to_svg(page: Page) -> str:
    """A page as a self-contained `<svg>` element. Its labels are text, and its title is `alt`."""
    file = io.StringIO()
    blank = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    with _drawing(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The reader's fonts draw the text.
        figure = _figure(page, _SVG_DPI, _MOST_SVG_SHAPES)
        figure.savefig(file, format="svg", dpi=_SVG_DPI, metadata=blank)
    drawn = file.getvalue()
    opening, body = drawn[drawn.index("<svg") :].split(">", 1)
    # Numbered ids and a rule for `*` would clash with other pictures in the same HTML page.
    body = re.sub(r'(?<=<g) id="\w+"|<style.*?</style>|(?<=\n) +', "", body)
    alt = html.escape("".join(filter(str.isprintable, page.alt)))
    settings = 'role="img" stroke-linejoin="round" xml:space="preserve"'
    return f"{opening} {settings}><title>{alt}</title>{body}"


def to_pdf(pages: Iterable[Page], title: str | None = None) -> bytes:
    from matplotlib.backends.backend_pdf import PdfPages

    file = io.BytesIO()
    metadata = {"Creator": "rlite", "CreationDate": None, "Title": title}
    with _drawing(), PdfPages(file, metadata=metadata) as document:
        for page in pages:
            document.savefig(_figure(page, _PDF_DPI, _MOST_PDF_SHAPES), dpi=_PDF_DPI)
    return file.getvalue()


def to_compact_image(page: Page) -> tuple[str, bytes]:
    """A media type and a page in it: SVG, or PNG where the SVG is large and the PNG smaller."""
    content = to_svg(page).encode()
    if len(content) > 300_000 and len(pixels := paletted(to_png(page))) < len(content):
        return "image/png", pixels
    return "image/svg+xml", content


def data_uri(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def to_data_uri(page: Page) -> str:
    """A page as the `src` of an image."""
    return data_uri(*to_compact_image(page))


def paletted(png: bytes) -> bytes:
    """A PNG file in 128 colours, which is smaller and looks the same for most plots."""
    from PIL import Image

    file = io.BytesIO()
    Image.open(io.BytesIO(png)).quantize(128).save(file, "png")
    return file.getvalue()
