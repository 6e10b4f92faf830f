"""What is installed. rlite's packages are built in, so nothing is ever downloaded."""

from __future__ import annotations

import platform
from collections.abc import Mapping

import numpy as np

from rlite import R_VERSION, __version__
from rlite.errors import caution, note
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_LAZY_DOTS, Context, LazyDots, Strings
from rlite.library.base.session.packages import (
    attached_packages,
    available_packages,
    load_namespace,
)
from rlite.library.base.session.versions import numeric_version
from rlite.library.catalog import DEFAULT_PACKAGES
from rlite.values import Character, Value
from rlite.values.conversion import matrix


def _version_of(package: str) -> str:
    return R_VERSION if package in DEFAULT_PACKAGES and package != "rlite" else __version__


@builtin("install.packages", visible=False)
def install_packages(pkgs: Strings, dots: LazyDots = NO_LAZY_DOTS) -> None:
    """Install nothing, and say which of the packages rlite has built in.

    > install.packages("stats")
    """
    available = available_packages()
    if present := [name for name in pkgs if name in available]:
        note(f"nothing was installed: rlite has {', '.join(present)} built in.")
    if absent := [name for name in pkgs if name not in available]:
        caution(f"nothing was installed: rlite cannot install {', '.join(absent)}")


@builtin("update.packages", visible=False)
def update_packages(dots: LazyDots) -> None:
    """Update nothing, and say so.

    > update.packages()
    """
    note("nothing was updated: rlite's packages are built in.")


@builtin("installed.packages")
def installed_packages() -> Value:
    """A matrix with a row for each of rlite's packages.

    > "stats" %in% rownames(installed.packages())
    """
    names = available_packages()
    cells = np.array([[name, "", _version_of(name)] for name in names], dtype=object)
    return matrix(cells, names, ("Package", "LibPath", "Version"))


@builtin("packageVersion")
def package_version(ctx: Context, pkg: str) -> Value:
    """R's version for one of R's own packages, and rlite's for any other that it has.

    > packageVersion("stats")
    """
    load_namespace(ctx, pkg)
    return numeric_version(Character.of(_version_of(pkg)))


@builtin("sessionInfo")
def session_info(ctx: Context) -> Value:
    """The versions and the attached packages, for the end of a report.

    > sessionInfo()
    """
    facts: Mapping[str, str] = {
        "rlite": f"{__version__}, which follows R {R_VERSION}",
        "Python": platform.python_version(),
        "numpy": np.__version__,
        "Platform": f"{platform.system()} {platform.machine()}",
        "Attached packages": " ".join(attached_packages(ctx)),
    }
    return Character.of(facts.values(), facts).with_class("sessionInfo")


@builtin("print", method="sessionInfo", visible=False)
def print_session_info(ctx: Context, x: Character) -> Value:
    """Print the versions and the attached packages.

    > print(sessionInfo())
    """
    ctx.write("".join(map("{}: {}\n".format, x.name_list(), x.strings())))
    return x


@builtin("citation")
def citation(ctx: Context, package: str = "base") -> Value:
    """What to cite for a result: rlite, whose own code computed it, whatever the package.

    > citation()
    """
    load_namespace(ctx, package)
    text = f"rlite {__version__}: R's language for correlation and regression, after R {R_VERSION}."
    return ctx.apply("noquote", text)
