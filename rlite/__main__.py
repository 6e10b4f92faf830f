"""The `rlite` process: settings that only a program of its own may make, and then the command."""

import gc
import io
import sys
from importlib.util import LazyLoader, find_spec, module_from_spec

# scipy names every part of numpy as it loads, which imports these for a quarter of the start-up.
_RARELY_USED = ("char", "ctypeslib", "f2py", "fft", "ma", "polynomial", "rec", "testing")
_STACK_BYTES = 120 * 2**20
# Python's 700 suits small objects. Large vectors in cycles are collected by their size instead.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    _make_room_for_recursion()
    # Modules make many objects and no garbage, so the collector need look at none of them:
    # not as they load, and not again as the process ends.
    gc.disable()
    _defer_parts_of_numpy()
    import rlite.session  # noqa: F401
    from rlite import cli

    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()
    try:
        return cli.main()
    finally:
        gc.freeze()


def _make_room_for_recursion() -> None:
    """Python 3.11 would overrun the usual C stack before it reached rlite's limit on nesting."""
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
        if 0 <= soft < _STACK_BYTES and not 0 <= hard < _STACK_BYTES:
            resource.setrlimit(resource.RLIMIT_STACK, (_STACK_BYTES, hard))


def _defer_parts_of_numpy() -> None:
    import numpy

    for name in _RARELY_USED:
        spec = find_spec(f"numpy.{name}")
        if spec is not None and spec.loader is not None and spec.name not in sys.modules:
            spec.loader = LazyLoader(spec.loader)
            module = sys.modules[spec.name] = module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(numpy, name, module)


if __name__ == "__main__":
    sys.exit(main())
