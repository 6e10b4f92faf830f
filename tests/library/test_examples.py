"""The example in every built-in's docstring runs."""

import pytest

from rlite.library.catalog import package_names
from rlite.library.manual import every_declaration, pages_by_module

PAGES = [
    page
    for package in package_names()
    for module in pages_by_module(package).values()
    for page in module
]
# The example of its generic may serve for a method.
METHODS = {one.name for _, one in every_declaration() if one.method not in ("", "default")}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.package}::{page.names[0]}")
def test_example_runs(page, r, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert page.summary
    assert page.example or METHODS.issuperset(page.names)
    r.session.interpreter.attach_package(page.package)
    r(page.example)
