"""The extensions of file names."""

import re

from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Strings

_EXTENSION = re.compile(r"\.([^\W_]+)\Z")


@builtin("file_ext")
def file_ext(x: Strings) -> list[str]:
    """The letters and digits after the last dot of each name.

    > tools::file_ext("survey.csv")
    """
    return [match[1] if match else "" for match in map(_EXTENSION.search, x)]


@builtin("file_path_sans_ext")
def file_path_sans_ext(x: Strings, compression: bool = False) -> list[str]:
    """Names without their extensions, and with `compression` also without .gz, .bz2 or .xz.

    > tools::file_path_sans_ext("survey.csv")
    """
    names = [re.sub(r"\.(gz|bz2|xz)\Z", "", name) for name in x] if compression else x
    return [re.sub(r"(?<=[^.])" + _EXTENSION.pattern, "", name) for name in names]
