"""Fetching files."""

from typing import Literal

from rlite.errors import RError
from rlite.files.connections import store
from rlite.files.sources import is_url, read_bytes
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Unsupported
from rlite.library.base.files.connections import warning_first
from rlite.library.base.files.paths import locate, timeout_of


@builtin("download.file", visible=False)
def download_file(
    ctx: Context,
    url: str,
    destfile: str,
    method: Literal["auto", "internal", "libcurl", "curl", "wget", "wininet"] = "auto",
    quiet: bool = False,
    mode: Literal["w", "wb", "a", "ab"] = "w",
    cacheOK: Unsupported = None,
) -> int:
    """Copy what a URL holds to a file, within `getOption("timeout")` seconds.

    Every `method` uses Python's own client. A download that fails leaves the old file whole.

    > path <- tempfile(); writeLines("x", path)
    > download.file(paste0("file://", path), tempfile(), quiet = TRUE)
    """
    if not is_url(url) and not url.startswith("file://"):
        raise RError(f"scheme not supported in URL '{url}'")
    if not quiet:
        ctx.apply("message", f"trying URL '{url}'")
    with warning_first(ctx, url):
        data = read_bytes(locate(ctx, url), timeout_of(ctx))
        store(locate(ctx, destfile), data, append=mode.startswith("a"))
    return 0
