"""The escape sequences by which terminals show pictures: kitty's, iTerm2's, and sixel."""

from __future__ import annotations

import base64
import io
import os
import re
import select
import sys
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from rlite.errors import caution
from rlite.graphics.display import Page
from rlite.graphics.export import to_png

# From a page and the number of columns that it may fill.
Encoder: TypeAlias = Callable[[Page, int], str]

_KITTY_CHUNK = 4096
_SIXEL_COLOURS = 64
# Sixel pictures are measured in pixels, of which few terminals have under 8 to a column.
_PIXELS_PER_COLUMN = 8
_PATIENCE = 0.3


def kitty(page: Page, columns: int) -> str:
    data = base64.b64encode(to_png(page)).decode()
    chunks = []
    for start in range(0, len(data), _KITTY_CHUNK):
        # Transmit and show a PNG, and send no reply, which would reach the prompt.
        opening = "" if start else f"a=T,f=100,q=2,c={columns},"
        has_more = start + _KITTY_CHUNK < len(data)
        chunks.append(f"\x1b_G{opening}m={has_more:d};{data[start : start + _KITTY_CHUNK]}\x1b\\")
    return "".join(chunks)


def iterm(page: Page, columns: int) -> str:
    png = to_png(page)
    settings = f"inline=1;size={len(png)};width={columns};preserveAspectRatio=1"
    return f"\x1b]1337;File={settings}:{base64.b64encode(png).decode()}\a"


def sixel(page: Page, columns: int) -> str:
    """Bands six pixels high, each painted once for every colour in it."""
    from PIL import Image

    png = to_png(page, dpi=72 * columns * _PIXELS_PER_COLUMN / page.width)
    image = Image.open(io.BytesIO(png)).convert("RGB").quantize(_SIXEL_COLOURS)
    pixels = np.asarray(image)
    percents = np.rint(np.reshape(image.getpalette() or [], (-1, 3)) / 2.55).astype(int)
    palette = "".join(f"#{at};2;{r};{g};{b}" for at, (r, g, b) in enumerate(percents.tolist()))
    bands = []
    for top in range(0, len(pixels), 6):
        band = pixels[top : top + 6]
        bits = 1 << np.arange(len(band))
        layers = ((colour, bits @ (band == colour) + ord("?")) for colour in np.unique(band))
        bands.append("$".join(f"#{at}{_runs(bytes(codes.tolist()))}" for at, codes in layers))
    return f'\x1bPq"1;1;{image.width};{image.height}{palette}{"-".join(bands)}\x1b\\'


def _runs(codes: bytes) -> str:
    return re.sub(r"(.)\1{3,}", lambda run: f"!{len(run[0])}{run[1]}", codes.decode().rstrip("?"))


_ENCODERS: dict[str, Encoder | None] = {
    "kitty": kitty,
    "iterm": iterm,
    "sixel": sixel,
    "text": None,
}


def encoder_for_terminal() -> Encoder | None:
    """The one that `RLITE_PLOTS` names or that the terminal is known to take, if any."""
    variables = os.environ
    if wanted := variables.get("RLITE_PLOTS"):
        if wanted in _ENCODERS:
            return _ENCODERS[wanted]
        caution(f"RLITE_PLOTS is '{wanted}'", f"It may be {', '.join(_ENCODERS)}.")
    term = variables.get("TERM", "")
    # A multiplexer inherits the terminal's variables, but does not pass its pictures on.
    if "TMUX" in variables or term.startswith(("screen", "tmux", "dumb")):
        return None
    if term in ("xterm-kitty", "xterm-ghostty"):
        return kitty
    if {variables.get("TERM_PROGRAM"), variables.get("LC_TERMINAL")} & _ITERM_NAMES:
        return iterm
    return sixel if _reports_sixel() else None


_ITERM_NAMES = {"iTerm.app", "iTerm2", "WezTerm", "mintty"}


def _reports_sixel() -> bool:
    """Ask the terminal for its device attributes, among which 4 means sixel."""
    if sys.platform == "win32":
        return False
    import termios
    import tty

    keyboard = sys.stdin.fileno()
    settings, reply = termios.tcgetattr(keyboard), b""
    try:
        tty.setcbreak(keyboard, termios.TCSANOW)
        if select.select([keyboard], [], [], 0)[0]:
            # Reading the reply would swallow what the user has typed ahead.
            return False
        print("\x1b[c", end="", flush=True)
        while not reply.endswith(b"c") and select.select([keyboard], [], [], _PATIENCE)[0]:
            reply += os.read(keyboard, 1) or b"c"
    finally:
        termios.tcsetattr(keyboard, termios.TCSANOW, settings)
    return re.search(rb"\x1b\[\?[\d;]*;4[;c]", reply) is not None
