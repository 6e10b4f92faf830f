"""Loading and listing the data sets of packages."""

from importlib import import_module
from importlib.util import find_spec

from rlite.errors import RError, did_you_mean, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, LazyDots, Strings
from rlite.library.base.files.saving import variable_name
from rlite.library.bundled import BundledData
from rlite.library.catalog import package_names
from rlite.values import Environment


def _data_of(package: str) -> BundledData | None:
    module = f"rlite.library.{package}.objects"
    has_folder = package in package_names() and find_spec(f"rlite.library.{package}")
    objects = import_module(module).OBJECTS if has_folder and find_spec(module) else None
    return objects if isinstance(objects, BundledData) else None


def _attached(ctx: Context) -> list[str]:
    labels = (env.label for env in ctx.interpreter.global_env.chain())
    names = [label.removeprefix("package:") for label in labels if label.startswith("package:")]
    return [*names, "datasets"]


@builtin("data", visible=False)
def data(
    ctx: Context,
    names: LazyDots,
    list_: Strings | None = None,
    package: Strings | None = None,
    envir: Environment | None = None,
) -> list[str]:
    """Copy data sets into the global environment, or with no names, list them.

    > data(mtcars)
    > data(list = "cars", package = "datasets")
    """
    for name in package or ():
        if name not in package_names():
            raise RError(
                f"there is no package called ‘{name}’",
                "rlite lacks its data sets. Save the one you need from R, with saveRDS().",
            )
    sources = {name: found for name in package or _attached(ctx) if (found := _data_of(name))}
    wanted = [*(variable_name(promise.expression) for promise in names.promises), *(list_ or ())]
    if not wanted:
        ctx.write("\n".join(_listing(name, source) for name, source in sources.items()))
    for name in wanted:
        source = next((source for source in sources.values() if source.bundle(name)), None)
        if source is None:
            warn(f"data set ‘{name}’ not found", _where_to_look(ctx, name, sources))
            continue
        for member in source.bundle(name):
            (envir or ctx.interpreter.global_env).set(member, source[member]())
    return wanted


def _listing(package: str, source: BundledData) -> str:
    lines = [f"{name:<24}{entry['title']}\n" for name, entry in source.catalog.items()]
    return f"Data sets in package ‘{package}’:\n\n" + "".join(lines)


def _where_to_look(ctx: Context, name: str, searched: dict[str, BundledData]) -> str:
    for package in ctx.interpreter.library.providers(name):
        if _data_of(package):
            return f'Use data({name}, package = "{package}").'
    nearest = did_you_mean(name, (known for source in searched.values() for known in source))
    if lacking := ctx.interpreter.missing_packages:
        return f"It may belong to {' or '.join(lacking)}, which rlite lacks. {nearest}".strip()
    return nearest
