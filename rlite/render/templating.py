"""The jinja2 environments behind the views."""

from __future__ import annotations

import functools
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket

from rlite.cache import cache_folder
from rlite.errors import RError
from rlite.resources import resource_folder

Expand = Callable[[object], object]


class _OptionalCache(jinja2.FileSystemBytecodeCache):
    """Compiled templates on disk. A cache that cannot be used only costs time."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def render(path: str, fields: dict[str, object], expand: Expand, own: Path | None) -> str | None:
    """A template filled in, or `None` if there is none at this path.

    Each value that it shows passes through `expand`. The folder `own` is searched first.
    """
    environment = _environment(expand, own)
    try:
        return environment.get_template(path).render(fields)
    except jinja2.TemplateSyntaxError as error:
        raise RError(f"in template '{error.name}', line {error.lineno}: {error.message}") from None
    except jinja2.TemplateError as error:
        if isinstance(error, jinja2.TemplateNotFound) and error.name == path:
            return None
        hint = f"Its fields are: {', '.join(fields)}."
        raise RError(f"in template '{path}': {error.message}", hint) from None
    except (ArithmeticError, TypeError, UnicodeDecodeError) as error:
        if own is None:
            raise
        raise RError(f"in template '{path}': {error}") from None


@functools.lru_cache(maxsize=8)
def _environment(expand: Expand, own: Path | None) -> jinja2.Environment:
    folders: list[Path | str] = [*([own] if own else []), resource_folder("templates")]
    cache = cache_folder()
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(folders),
        bytecode_cache=_OptionalCache(str(cache)) if cache else None,
        auto_reload=own is not None,
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        finalize=expand,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
