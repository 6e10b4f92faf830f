"""stargazer's table as the source code of LaTeX or HTML."""

from __future__ import annotations

import re
from typing import NamedTuple

from rlite.render.stargazer import Row, Rule, Span, StarTable, plain

_GAP = "\\\\[-1.8ex]"
_TAGS = {r"\^": "sup", r"(?<!\\)_": "sub", r"\\textit": "em", r"\\textbf": "strong"}
# Any other tag in a label or in the data shows as typed.
_FOREIGN_TAG = re.compile(r"<(?!/?(?:sup|sub|em|strong|br|b|i)>)(?=[A-Za-z/!?])")
_BORDER = 'style="border-bottom: 1px solid black"'


class Page(NamedTuple):
    """How a LaTeX table sits on its page. With no `environment`, it does not float."""

    environment: str | None
    placement: str
    label: str
    font_size: str | None
    column_gap: str
    # The decimal mark and the places after it, if numbers are aligned at the mark.
    alignment: tuple[str, int] | None


def latex_source(table: StarTable, page: Page) -> str:
    kind = "D{{{0}}}{{{0}}}{{-{1}}} ".format(*page.alignment) if page.alignment else "c"
    is_listing = any(row.part == "header" and row.label != "Statistic" for row in table.rows)
    stub = " " + kind * table.has_labels if is_listing or not table.has_labels else "l"
    source = f"\\begin{{tabular}}{{@{{\\extracolsep{{{page.column_gap}}}}}{stub}"
    source += f"{kind * table.count}}} \n"
    is_tight = all(row.part != "gap" for row in table.rows)
    for at, line in enumerate(table.lines):
        before = table.lines[at - 1] if at else None
        follows_term = isinstance(before, Row) and before.part == "term"
        continues = isinstance(line, Row) and line.part == "term" and not line.label
        source += " " * (is_tight and follows_term and not continues)
        if isinstance(line, Row):
            source += _latex_row(line, page.alignment is not None, is_listing)
        else:
            source += _GAP * (not at) + _latex_rule(line, table.count)
    source += "\\end{tabular} \n"
    if page.environment is None:
        return source
    size = f"\\{page.font_size} \n" if page.font_size else ""
    return (
        f"\\begin{{{page.environment}}}[{page.placement}] \\centering \n"
        f"  \\caption{{{table.title}}} \n  \\label{{{page.label}}} \n"
        f"{size}{source}\\end{{{page.environment}}} \n"
    )


def _latex_rule(rule: Rule, count: int) -> str:
    if rule == "~":
        return f"\\cline{{2-{count + 1}}} \n"
    return "\\hline \n" * (rule == "=") + f"\\hline {_GAP} \n"


def _latex_row(row: Row, is_aligned: bool, is_listing: bool) -> str:
    if row.part == "gap":
        return f" {' &' * len(row.spans)} \\\\ \n"
    is_boxed = row.part in ("caption", "note") or (row.part == "header" and not is_listing)

    def cell(span: Span) -> str:
        is_data = row.part == "text" and (not is_listing or span.text.startswith("$"))
        is_figures = is_data or row.part == "term"
        if is_boxed or span.columns > 1 or (is_aligned and span.text and not is_figures):
            return f"\\multicolumn{{{span.columns}}}{{{row.side[0]}}}{{{span.text}}}"
        return span.text.replace("$", "") if is_aligned else span.text

    cells = [*([] if row.label is None else [row.label]), *map(cell, row.spans)]
    start = {"heading": _GAP, "numbers": _GAP, "term": " "}.get(row.part, "")
    return f"{start}{' & '.join(cells)}{' ' * (row.part != 'numbers')}\\\\ \n"


def html_source(table: StarTable) -> str:
    source = '<table style="text-align:center">'
    if table.title:
        source += f"<caption><strong>{_as_html(table.title)}</strong></caption>\n"
    for line in table.lines:
        if isinstance(line, Row):
            source += _html_row(line)
        elif line == "~":
            source += f'<tr><td></td><td colspan="{table.count}" {_BORDER}></td></tr>\n'
        else:
            source += f'<tr><td colspan="{table.count + table.has_labels}" {_BORDER}></td></tr>'
    return f"{source}</table>\n"


def _html_row(row: Row) -> str:
    cells = [] if row.label is None else [(Span(row.label), "left")]
    cells += [(span, row.side) for span in row.spans]
    source = ""
    for at, (span, side) in enumerate(cells):
        side = "left" if side == "centre" and not at else side
        width = f' colspan="{span.columns}"' * (span.columns > 1)
        style = f' style="text-align:{side}"' * (side != "centre")
        source += f"<td{width}{style}>{_as_html(span.text)}</td>"
    return f"<tr>{source}</tr>\n"


def _as_html(markup: str) -> str:
    for command, tag in _TAGS.items():
        markup = re.sub(command + r"\{([^{}]*)\}", rf"<{tag}>\1</{tag}>", markup)
    return _FOREIGN_TAG.sub("&lt;", plain(markup))
