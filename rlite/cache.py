"""Where rlite keeps what it can rebuild: the parser's tables and compiled templates."""

from __future__ import annotations

from platformdirs import user_cache_dir


def cache_folder() -> str | None:
    """The user's own cache folder, made if need be, or `None` where there can be none.

    What is kept here is loaded as code, so a shared folder such as /tmp will not do. The folder
    may be read-only, and another process may be writing to it.
    """
    try:
        return user_cache_dir("rlite", appauthor=False, ensure_exists=True)
    except (OSError, RuntimeError):
        return None
