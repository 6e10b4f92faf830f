"""R's language for correlation and regression, in Python.

    fit = rlite.lm("dist ~ speed", data=frame)
    print(fit.summary())

Importing this package loads nothing else: each name is fetched when it is first used.
"""

# Type checkers read this as true, and the command line is spared the import of `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from rlite.api.functions import (
        compare_models,
        cor_test,
        cor_test_from_stats,
        diagnose,
        glm,
        line_from_stats,
        lm,
        nearest_neighbors,
        rms_error,
        slope_test,
        standard_units,
        variation,
    )
    from rlite.api.results import Fit, HypothesisTest, Model, Result
    from rlite.api.session import Session
    from rlite.errors import RError, RWarning

__version__ = "0.1.0"
# The release of R whose results rlite gives.
R_VERSION = "4.5.3"

__all__ = [
    "Fit",
    "HypothesisTest",
    "Model",
    "RError",
    "RWarning",
    "Result",
    "Session",
    "compare_models",
    "cor_test",
    "cor_test_from_stats",
    "diagnose",
    "glm",
    "line_from_stats",
    "lm",
    "nearest_neighbors",
    "rms_error",
    "slope_test",
    "standard_units",
    "variation",
]
_HOMES = ("rlite.errors", "rlite.api.session", "rlite.api.functions")


def load_ipython_extension(shell: "InteractiveShell") -> None:
    """What `%load_ext rlite` calls."""
    from rlite.notebook.magics import RliteMagics

    shell.register_magics(RliteMagics)


# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name):
        from importlib import import_module

        for home in _HOMES if name in __all__ else ():
            if found := getattr(import_module(home), name, None):
                globals()[name] = found
                return found
        raise AttributeError(f"module 'rlite' has no attribute '{name}'")

    def __dir__():
        return sorted({*globals(), *__all__})
