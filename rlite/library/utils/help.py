"""Help at the prompt: pages, their examples, and searches."""

from __future__ import annotations

import textwrap

from rlite.errors import caution, did_you_mean
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Promise, Unsupported
from rlite.interpreter.running import print_value
from rlite.library.base.language.variables import exists
from rlite.library.base.session.search_path import search_path
from rlite.library.catalog import package_names
from rlite.library.manual import Page, data_sets, every_declaration, page_of, pages_by_module
from rlite.render.views import TemplateView, Text, View
from rlite.syntax.deparse import deparse_line
from rlite.syntax.parser import parse
from rlite.values import Call, Character, Value
from rlite.values.coercion import as_character
from rlite.values.collation import collation_key

_INTRODUCTION = """\
?name            the page of a function or a data set
??word           the functions whose pages mention a word
example(name)    runs the example on a function's page
help(package = "stats")    the functions of a package; library() lists the packages
"""


def _word(code: Value) -> str:
    return "".join(code.strings()) if isinstance(code, Character) else deparse_line(code)


def _name_given(argument: Promise) -> str:
    """A bare name stands for itself, and any other code for its value."""
    return _word(argument.force() if isinstance(argument.expression, Call) else argument.expression)


def _find_page(topic: str, package: str | None) -> Page | None:
    """The page of the function itself or, for a generic, of its default or first method."""
    found = [
        pair for pair in every_declaration(package) if topic in (pair[1].name, pair[1].generic)
    ]
    if not found:
        return None
    owner, declared = min(found, key=lambda one: (one[1].name != topic, one[1].method != "default"))
    return page_of(declared, owner)


def _topic_view(topic: str, package: str | None) -> View | None:
    if page := _find_page(topic, package):
        methods = {one.name for _, one in every_declaration() if one.generic == topic}
        return TemplateView("help", page=page, methods=sorted(methods - set(page.names)))
    for owner in package_names() if package is None else (package,):
        if entry := data_sets(owner).get(topic):
            facts = {field: entry.get(field, "") for field in ("title", "source")}
            return TemplateView("help_data", name=topic, package=owner, **facts)
    return None


def _no_page(topic: str) -> None:
    names = (declared.generic for _, declared in every_declaration())
    caution(f"No documentation for ‘{topic}’", did_you_mean(topic, names))


def _show_help(ctx: Context, topic: str | None, package: str | None) -> None:
    if package is not None and package not in package_names():
        caution(f"No documentation for package ‘{package}’", "rlite lacks it.")
    elif topic is not None:
        view = _topic_view(topic, package)
        return _no_page(topic) if view is None else ctx.show(view)
    elif package is not None:
        names = {one.generic for _, one in every_declaration(package)} | set(data_sets(package))
        listing = " ".join(sorted(names, key=collation_key))
        ctx.show(Text(textwrap.fill(listing, 96, break_on_hyphens=False) + "\n"))
    else:
        ctx.show(Text(_INTRODUCTION))
    return None


@builtin("help", visible=False)
def help_(ctx: Context, topic: Promise | None = None, package: Promise | None = None) -> None:
    """Show the page of a function or a data set, or list what a package has.

    > help(quote)
    """
    _show_help(ctx, *(None if one is None else _name_given(one) for one in (topic, package)))


@builtin("?", visible=False)
def question(ctx: Context, e1: Promise) -> None:
    """`?name` shows a page, and `??word` searches all of them.

    > ?base::quote
    """
    topic, package = e1.expression, None
    if isinstance(topic, Call) and topic.head == "?" and topic.args:
        help_search(ctx, _word(topic.args[0]))
        return
    if isinstance(topic, Call) and topic.head not in ("::", ":::"):
        topic = topic.function
    if isinstance(topic, Call) and topic.head in ("::", ":::") and len(topic.args) == 2:
        package, topic = _word(topic.args[0]), topic.args[1]
    _show_help(ctx, _word(topic), package)


@builtin("help.search", visible=False)
def help_search(ctx: Context, pattern: str) -> None:
    """List the functions whose names or summaries hold some text.

    > help.search("progress bar")
    """
    pages = (
        page
        for package in package_names()
        for module in pages_by_module(package).values()
        for page in module
    )
    lines = [f"{page.package}::{', '.join(page.names)}  {page.summary}\n" for page in pages]
    found = [line for line in lines if pattern.lower() in line.lower()]
    ctx.show(Text("".join(found) or f"No page mentions ‘{pattern}’.\n"))


@builtin("example", visible=False)
def example(ctx: Context, topic: Promise, package: str | None = None) -> None:
    """Run the example on a function's page. Its variables do not touch the workspace.

    > example(bquote)
    """
    name = _name_given(topic)
    page = _find_page(name, package)
    if page is None:
        _no_page(name)
        return
    machine = ctx.interpreter
    machine.attach_package(page.package)
    env = machine.global_env.child()
    for statement in parse(page.example, f"<example of {name}>"):
        ctx.write("> " + page.example[statement.start : statement.end].replace("\n", "\n+ ") + "\n")
        value = ctx.evaluate(statement.expression, env)
        if machine.visible:
            print_value(machine, value, env)


@builtin("apropos")
def apropos(
    ctx: Context, what: str, where: Unsupported = None, ignore_case: bool = True, mode: str = "any"
) -> list[str]:
    """The names on the search path that match a regular expression.

    > apropos("^sys[.]fr")
    """
    names = {name for _, env in search_path(ctx.interpreter) for name in env.frame}
    candidates = sorted(names, key=collation_key)
    matches = ctx.apply("grep", what, candidates, ignore_case=ignore_case, value=True)
    workspace = ctx.interpreter.global_env
    return [
        name
        for name in as_character(matches).strings()
        if exists(ctx, Character.of(name), envir=workspace, mode=mode)
    ]
