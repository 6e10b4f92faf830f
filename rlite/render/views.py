"""Views: results that are formatted and ready to show, as R's text or as HTML.

Python settles digits and alignment; a template holds the wording and the order. This view is
rendered by `templates/text/fit.txt` or by `templates/html/fit.html`:

    view = TemplateView("fit", sigma=format_number(sigma, settings), coefficients=table)
    ctx.show(view)

    Coefficients:
    {{ coefficients }}
    Residual standard error: {{ sigma }}

A field that is itself a view, as the `Table` is here, appears in the format of the template
around it. A line that holds only a `{% tag %}` leaves no trace. Undefined names are errors, and
HTML is escaped. A view with no HTML template shows its text in a `<pre>`.

A front end puts a user's own `text/` and `html/` folders first like this:

    with templates_from(folder):
        session.run(code)
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from rlite.errors import RError

_own_templates: ContextVar[Path | None] = ContextVar("own_templates", default=None)


class View:
    """Something to show. Its text is whole lines, each with its newline."""

    __slots__ = ()

    def text(self) -> str:
        raise NotImplementedError

    def html(self) -> str:
        return render_html("text", {"text": self.text()}) or ""


class Text(View):
    """Lines that look the same in every format."""

    __slots__ = ("_text",)

    def __init__(self, text: str) -> None:
        self._text = text

    def text(self) -> str:
        return self._text


class Stack(View):
    """Views one under another."""

    __slots__ = ("parts",)

    def __init__(self, *parts: View) -> None:
        self.parts = parts

    def text(self) -> str:
        return "".join(part.text() for part in self.parts)

    def html(self) -> str:
        shown = (part for part in self.parts if not isinstance(part, Text) or part.text().strip())
        return "".join(part.html() for part in shown)


class TemplateView(View):
    """The fields that fill in the templates of one name."""

    __slots__ = ("template", "fields")

    def __init__(self, template: str, /, **fields: object) -> None:
        self.template = template
        self.fields = fields

    def text(self) -> str:
        text = _render(f"text/{self.template}.txt", self.fields)
        if text is None:
            raise RError(f"there is no template 'text/{self.template}.txt'")
        return text

    def html(self) -> str:
        html = render_html(self.template, self.fields)
        return super().html() if html is None else html


@contextmanager
def templates_from(folder: Path | str | None) -> Iterator[None]:
    """Within this block, look for each template in a folder before using rlite's own."""
    if folder is not None and not Path(folder).is_dir():
        raise RError(f"cannot open the folder of templates '{folder}'")
    token = _own_templates.set(None if folder is None else Path(folder).resolve())
    try:
        yield
    finally:
        _own_templates.reset(token)


def render_html(template: str, fields: dict[str, object]) -> str | None:
    """`templates/html/TEMPLATE.html` filled in, or `None` if there is no such template."""
    return _render(f"html/{template}.html", fields)


def _render(path: str, fields: dict[str, object]) -> str | None:
    # Importing jinja2 takes longer than most scripts do, and many need no template.
    from rlite.render.templating import render

    expand = _as_html if path.endswith(".html") else _as_text
    return render(path, fields, expand, _own_templates.get())


def _as_text(field: object) -> object:
    return field.text().removesuffix("\n") if isinstance(field, View) else field


def _as_html(field: object) -> object:
    from markupsafe import Markup

    return Markup(field.html().removesuffix("\n")) if isinstance(field, View) else field
