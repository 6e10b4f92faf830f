"""How a signature declares a built-in, and how the catalog finds it."""

from collections import Counter
from importlib import import_module

import pytest

from rlite.errors import RError
from rlite.interpreter.builtins import Builtin
from rlite.library import catalog


@pytest.mark.parametrize("package", catalog.package_names())
def test_the_index_lists_each_declared_function_once_and_each_signature_is_valid(package):
    declared = catalog.declarations(package)
    assert [
        name for name, count in Counter(one.name for one in declared).items() if count > 1
    ] == []
    for module in {one.module for one in declared}:
        functions = [
            one
            for member in vars(import_module(module)).values()
            if getattr(member, "__module__", None) == module
            for one in getattr(member, "builtins", ())
        ]
        assert {one.name for one in functions} == {d.name for d in declared if d.module == module}
        for function in functions:
            function._plan(tuple(name for name in function.parameters if name != "..."))


def test_no_two_default_packages_declare_one_name():
    names = Counter(
        one.name for name in catalog.DEFAULT_PACKAGES for one in catalog.declarations(name)
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_every_method_has_a_generic_that_would_reach_it():
    unreachable = set()
    for package in catalog.package_names():
        visible = {**catalog.Catalog().defaults(), **catalog.Catalog().package(package).exports}
        for one in catalog.declarations(package):
            generic = visible[one.generic].resolve() if one.generic in visible else None
            if one.method and isinstance(generic, Builtin) and not generic.dispatches:
                unreachable.add(one.name)
    # These choose among their arguments' methods themselves.
    assert {name for name in unreachable if not name.startswith(("cbind.", "rbind."))} == set()


@pytest.mark.parametrize(
    ("code", "message", "hint"),
    [
        (
            "cor.test(1:4, 4:1, methd = 'kendall')",
            'unused argument (methd = "kendall")',
            "'method'",
        ),
        ("confint(lm(dist ~ speed, cars), conf.level = 0.9)", "unused argument", "'level'"),
        ("predict(lm(dist ~ speed, cars), data = cars)", "unused argument", "'newdata'"),
        ("contr.sum(3, sparse = TRUE)", "lacks the argument 'sparse'", "never ignores"),
        ("lm()", 'argument "formula" is missing', ""),
        ("qt('a', 3)", "umeric", ""),
    ],
)
def test_a_wrong_call_names_the_cause(r, code, message, hint):
    with pytest.raises(RError) as caught:
        r(code)
    assert message in caught.value.message
    assert hint in caught.value.hint


def test_an_argument_that_a_function_only_passes_on_is_a_warning(r):
    assert r("f <- function(x, ...) mean(x, ...); f(1:3, colour = 'red')") == "[1] 2\n"
    assert "unused argument (colour" in r.messages
