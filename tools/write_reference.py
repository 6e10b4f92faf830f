"""Write docs/reference from the built-ins' signatures and docstrings.

python tools/write_reference.py [FOLDER]
"""

import sys
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path

from rlite.library.catalog import DEFAULT_PACKAGES, declarations, package_names
from rlite.library.manual import Page, data_sets, pages_by_module

_NOTICE = "<!-- Written by tools/write_reference.py from the docstrings. Do not edit. -->\n"


def _in_code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _entry(page: Page) -> Iterator[str]:
    yield f"### {_in_code(page.names)}"
    yield "```r\n" + "\n".join(page.usage) + "\n```"
    yield page.description
    if page.lacking:
        yield f"Not supported: {_in_code(page.lacking)}."
    if page.example:
        yield f"```r\n{page.example}\n```"


def package_page(package: str) -> Iterator[str]:
    yield f"# {package}"
    for module, pages in pages_by_module(package).items():
        yield "## " + module.rpartition(".")[2].replace("_", " ").capitalize()
        yield (import_module(module).__doc__ or "").partition("\n\n")[0]
        for page in pages:
            yield from _entry(page)


def index_page(packages: Iterable[str]) -> Iterator[str]:
    yield "# What rlite supports"
    yield (
        "Every function and data set, by package. A package's page gives the arguments of each "
        "function, and those of R that it refuses. `rlite check FILE` lists what a script needs "
        "that is not here."
    )
    yield (
        "rlite does not have mixed models (lme4, nlme), time series models (`arima`, forecast), "
        "machine learning (glmnet, caret, randomForest), S4 or reference classes, complex numbers, "
        "or the data packages of textbooks, and it cannot install packages."
    )
    for package in packages:
        names = sorted({declared.generic for declared in declarations(package)}, key=str.lower)
        yield f"## [{package}]({package}.md)" if names else f"## {package}"
        if package not in DEFAULT_PACKAGES:
            yield f"After `library({package})`, or as `{package}::name`."
        if names:
            yield _in_code(names)
        if data := data_sets(package):
            yield f"Data: {_in_code(data)}"


def write_reference(folder: Path) -> None:
    packages = [name for name in package_names() if declarations(name) or data_sets(name)]
    packages.sort(key=lambda name: (name not in DEFAULT_PACKAGES, name.lower()))
    pages = {name: package_page(name) for name in packages if declarations(name)}
    folder.mkdir(parents=True, exist_ok=True)
    for name, paragraphs in {"README": index_page(packages), **pages}.items():
        (folder / f"{name}.md").write_text(_NOTICE + "\n\n".join(paragraphs) + "\n", "utf-8")


if __name__ == "__main__":
    usual = Path(__file__).parent.parent / "docs" / "reference"
    write_reference(Path(sys.argv[1]) if len(sys.argv) > 1 else usual)
