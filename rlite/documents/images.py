"""Image files and plots, as a page embeds them."""

from __future__ import annotations

from pathlib import Path

from rlite.documents.pieces import Image
from rlite.errors import RError
from rlite.files.sources import is_url, read_bytes
from rlite.graphics.display import Page
from rlite.graphics.export import to_compact_image

_MEDIA_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}


def read_image(name: str, folder: Path) -> Image:
    if is_url(name):
        raise RError(f"cannot embed '{name}'", "Save the image beside the document, and name that.")
    path = folder / name
    if path.suffix.lower() not in _MEDIA_TYPES:
        raise RError(f"cannot embed '{name}'", f"An image ends in {', '.join(_MEDIA_TYPES)}.")
    return Image(_MEDIA_TYPES[path.suffix.lower()], read_bytes(str(path)))


def as_image(picture: Page | Image) -> Image:
    return picture if isinstance(picture, Image) else Image(*to_compact_image(picture))


def suffix_of(image: Image) -> str:
    return next(suffix for suffix, kind in _MEDIA_TYPES.items() if kind == image.media_type)
