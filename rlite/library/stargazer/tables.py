"""`stargazer`: fits side by side, or a table of data, as text, LaTeX or HTML."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.files.atomic import write_atomically
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, Doubles, Flags, Integers, Strings
from rlite.library.base.output.printing import print_settings
from rlite.library.knitr.chunk_options import ChunkDefaults
from rlite.library.stargazer import regressions
from rlite.library.stargazer.data import STATISTICS, DataTable
from rlite.library.stargazer.fits import Fit, fit_of, is_fit
from rlite.library.stargazer.options import (
    Headings,
    Intervals,
    Replacements,
    Variables,
    check_codes,
    relabelled,
)
from rlite.library.stargazer.regressions import Cells, Stars
from rlite.library.stargazer.styles import MEASURES, OTHER_MEASURES, STYLES, Style
from rlite.render.stargazer import Figures, Row, Side, Span, StarTable, row_of
from rlite.render.stargazer_source import Page, html_source, latex_source
from rlite.syntax.deparse import deparse_line
from rlite.values import Atomic, Character, Function, List, Value
from rlite.values.attributes import describe
from rlite.values.coercion import as_character

Format: TypeAlias = Literal["latex", "html", "text"]

_MOST_PLACES = 15
_FORMATS: dict[str, Format] = {".tex": "latex", ".txt": "text", ".htm": "html", ".html": "html"}
_WRAPPERS = {
    "text": ("", ""),
    "html": ("<!DOCTYPE html>\n<html>\n<body>\n", "</body>\n</html>\n\n"),
    "latex": ("\\documentclass{article}\n\n\\begin{document}\n", "\\end{document}\n\n"),
}
_SIDES: dict[str, Side] = {"l": "left", "c": "centre", "r": "right"}
_CREDIT = "% Table created by rlite, in the layout of Marek Hlavac's stargazer\n"


@builtin("stargazer", visible=False)
def stargazer(
    ctx: Context,
    objects: Dots,
    type: str = "latex",
    title: Strings | None = None,
    style: str = "default",
    summary: bool | None = None,
    out: Strings | None = None,
    out_header: bool = False,
    column_labels: Character | None = None,
    column_separate: Integers | None = None,
    covariate_labels: Character | None = None,
    dep_var_caption: str | None = None,
    dep_var_labels: Character | None = None,
    dep_var_labels_include: bool = True,
    align: bool = False,
    coef: List | None = None,
    se: List | None = None,
    t: List | None = None,
    p: List | None = None,
    t_auto: bool = True,
    p_auto: bool = True,
    ci: Flags | None = None,
    ci_custom: List | None = None,
    ci_level: Doubles | None = None,
    ci_separator: str = ", ",
    add_lines: List | None = None,
    apply_coef: Function | None = None,
    apply_se: Function | None = None,
    apply_t: Function | None = None,
    apply_p: Function | None = None,
    apply_ci: Function | None = None,
    colnames: bool | None = None,
    column_sep_width: str = "5pt",
    decimal_mark: str = ".",
    df: bool = True,
    digit_separate: int = 3,
    digit_separator: str = ",",
    digits: int = 3,
    digits_extra: int = 2,
    flip: bool = False,
    float_: bool = True,
    float_env: Literal["table", "table*", "sidewaystable"] = "table",
    font_size: str | None = None,
    header: bool = True,
    initial_zero: bool = True,
    intercept_bottom: bool = True,
    intercept_top: bool = False,
    keep: Atomic | None = None,
    keep_stat: Strings | None = None,
    label: str = "",
    model_names: bool | None = None,
    model_numbers: bool | None = None,
    multicolumn: bool = True,
    no_space: bool | None = None,
    notes: Strings | None = None,
    notes_align: Literal["l", "c", "r"] | None = None,
    notes_append: bool = True,
    notes_label: str | None = None,
    object_names: bool = False,
    omit: Atomic | None = None,
    omit_labels: Strings | None = None,
    omit_stat: Strings | None = None,
    omit_summary_stat: Strings | None = None,
    omit_table_layout: str = "",
    omit_yes_no: Strings | None = None,
    order: Atomic | None = None,
    perl: bool = False,
    report: str | None = None,
    rownames: bool | None = None,
    single_row: bool = False,
    star_char: Strings | None = None,
    star_cutoffs: Doubles | None = None,
    table_layout: str | None = None,
    table_placement: str = "!htbp",
    summary_logical: bool = True,
    summary_stat: Strings | None = None,
    nobs: bool = True,
    mean_sd: bool = True,
    min_max: bool = True,
    median: bool = False,
    iqr: bool = False,
) -> Value:
    """Fits side by side with stars for their p-values, or the summary or the cells of a table.

    It takes results of `lm`, `glm`, `glm.nb`, `rlm` and `coeftest`, data frames, matrices and
    vectors. `type` is "latex", "html" or "text", and `style` may name a journal, as "aer". In a
    document, every type is a real table. `out` also writes files, in the format of their names.

    > fits <- list(lm(mpg ~ wt, mtcars), lm(mpg ~ wt + hp, mtcars))
    > stargazer::stargazer(fits, type = "text", keep.stat = c("n", "rsq"))
    > stargazer::stargazer(cars, type = "text", median = TRUE)
    """
    if type.lower() not in _FORMATS.values():
        raise RError('\'type\' must be "latex", "html" or "text"')
    if (look := STYLES.get(style.lower())) is None:
        raise RError(f"the style '{style}' is not supported", f"Use {', '.join(STYLES)}.")
    if not (0 <= digits <= _MOST_PLACES and 0 <= digits_extra <= _MOST_PLACES):
        raise RError("invalid 'digits' argument", f"It must be from 0 to {_MOST_PLACES}.")
    if not re.fullmatch(r"[vcstp*]+", report := report or look.report):
        raise RError("'report' must be made of v, c, s, t, p and *")
    if not re.fullmatch(r"[-=!ldmc#btoasn]*", (table_layout or "") + omit_table_layout):
        raise RError("a layout must be made of the characters -=!ldmc#btoasn")
    if digit_separate not in (0, 3):
        raise RError("rlite groups digits in threes, or with 0 not at all")
    digit_separator *= digit_separate > 0
    kept_digits = print_settings(ctx).digits
    figures = Figures(
        digits, digits_extra, decimal_mark, digit_separator, initial_zero, kept_digits
    )
    variables = Variables(keep, omit, order, covariate_labels, perl)
    given = list(_flattened(objects))
    # Each table, by the position of its first object.
    tables = dict[int, StarTable]()

    if named := [(name, x) for name, x in given if is_fit(x)]:
        replacements = Replacements(
            (coef, se, t, p), (apply_coef, apply_se, apply_t, apply_p), t_auto, p_auto
        )
        fits = [
            regressions.with_replacements(ctx, fit_of(ctx, x), at, replacements)
            for at, (_, x) in enumerate(named)
        ]
        headings = Headings(
            look.caption if dep_var_caption is None else dep_var_caption,
            dep_var_labels,
            column_labels,
            [] if column_separate is None else np.maximum(column_separate, 1).tolist(),
            [name for name, _ in named] * object_names,
            *(dep_var_labels_include, model_names, model_numbers, multicolumn),
        )
        intervals = Intervals(
            ci.tolist() if ci is not None and len(ci) else [ci_custom is not None],
            ci_level.tolist() if ci_level is not None and len(ci_level) else [0.95],
            *(ci_custom, apply_ci, ci_separator),
        )
        stars = Stars(
            look.cutoffs if star_cutoffs is None else star_cutoffs.tolist(), star_char or ["*"]
        )
        spaced = look.is_spaced and not single_row if no_space is None else not no_space
        cells = Cells(ctx, figures, stars, intervals, report, single_row, spaced)
        every = regressions.term_order(fits, intercept_top or not intercept_bottom)
        names = [every[at] for at in variables.shown(ctx, every)]
        legend = stars.legend(look) * (notes_append or not notes)
        parts = regressions.heading_parts(fits, headings, look) | {
            "t": cells.terms(fits, names, relabelled(names, covariate_labels)),
            "o": _omission_rows(ctx, fits, every, variables, omit_labels, omit_yes_no),
            "a": [_added_row(line, len(fits)) for line in (add_lines.items if add_lines else ())],
            "s": cells.measures(fits, _measure_labels(look, keep_stat, omit_stat), df),
            "n": _note_rows(
                [*legend, *(notes or ())],
                look.notes_label if notes_label is None else notes_label,
                _SIDES[notes_align or look.notes_align],
                len(fits),
            ),
        }
        shown = {letter: part for letter, part in parts.items() if letter not in omit_table_layout}
        lines = regressions.laid_out(shown, table_layout or look.layout)
        tables[[is_fit(x) for _, x in given].index(True)] = StarTable(lines, len(fits))

    data = DataTable(ctx, figures, variables, notes or (), flip)
    wanted = (nobs, mean_sd, mean_sd, min_max, iqr, median, iqr, min_max)
    usual = [code for code, is_wanted in zip(STATISTICS, wanted, strict=True) if is_wanted]
    kept, dropped = (
        check_codes(codes, [*STATISTICS])
        for codes in (summary_stat or usual, omit_summary_stat or ())
    )
    for at, x in ((at, x) for at, (_, x) in enumerate(given) if not is_fit(x)):
        if x.inherits("data.frame") if summary is None else summary:
            codes = [code for code in kept if code not in dropped]
            frame = ctx.apply("as.data.frame", x)
            tables[at] = data.summary(frame, codes, summary_logical)
        else:
            tables[at] = data.contents(x, rownames, colnames)
    ordered = [tables[at] for at in sorted(tables)]
    for at, table in enumerate(ordered):
        table.title = title[min(at, len(title) - 1)] if title else ""

    alignment = (decimal_mark, digits) if align else None
    environment = float_env if float_ else None
    page = Page(environment, table_placement, label, font_size, column_sep_width, alignment)
    return _published(ctx, ordered, type.lower(), out or (), page, header, out_header)


def _flattened(objects: Dots) -> Iterator[tuple[str, Value]]:
    def leaves(name: str, x: Value) -> Iterator[tuple[str, Value]]:
        if isinstance(x, List) and not x.classes:
            for item in x.items:
                yield from leaves("", item)
        elif is_fit(x) or x.inherits("data.frame") or isinstance(x, Atomic):
            yield name, x
        else:
            hint = "It takes fits from lm(), glm(), glm.nb() and rlm(), coeftest(), and data."
            raise RError(f"stargazer() does not know {describe(x)}", hint)

    if not objects.values:
        raise RError("no fits to show")
    for (name, x), code in zip(objects.items(), objects.expressions, strict=True):
        if name and not isinstance(x, List):
            raise RError(f"the argument '{name}' is not supported")
        yield from leaves(deparse_line(code), x)


def _omission_rows(
    ctx: Context,
    fits: Sequence[Fit],
    names: Sequence[str],
    variables: Variables,
    labels: Sequence[str] | None,
    answers: Sequence[str] | None,
) -> list[Row]:
    """For each pattern in `omit`, whether each fit has such a term."""
    if not labels:
        return []
    matches, answers = variables.matches(ctx, names, variables.omit), answers or ("Yes", "No")
    if len(labels) != len(matches) or len(answers) != 2:
        raise RError("'omit.labels' needs a label for each of 'omit', and 'omit.yes.no' two words")
    owned = [set(regressions.term_names(fit)) for fit in fits]
    return [
        row_of(
            "measure", label, [answers[own.isdisjoint(names[at] for at in found)] for own in owned]
        )
        for label, found in zip(labels, matches, strict=True)
    ]


def _added_row(line: Value, count: int) -> Row:
    texts = [text or "" for text in as_character(line).tolist()] + [""] * (count + 1)
    return row_of("text", texts[0], texts[1 : count + 1])


def _measure_labels(
    style: Style, kept: Sequence[str] | None, omitted: Sequence[str] | None
) -> dict[str, str]:
    known = ["all", *MEASURES, *OTHER_MEASURES]
    keep, omit = (set(check_codes(codes, known)) for codes in (kept or ["all"], omitted or ()))
    labels = style.measures
    return {c: text for c, text in labels.items() if keep & {c, "all"} and not omit & {c, "all"}}


def _note_rows(notes: Sequence[str], label: str, side: Side, count: int) -> list[Row]:
    if not label:
        return [Row("note", None, [Span(note, count + 1)], side) for note in notes]
    return [Row("note", label * (not at), [Span(x, count)], side) for at, x in enumerate(notes)]


def _published(
    ctx: Context,
    tables: Sequence[StarTable],
    kind: str,
    paths: Sequence[str],
    page: Page,
    header: bool,
    stands_alone: bool,
) -> Value:
    def source(kind: str) -> str:
        if kind == "latex":
            return "".join(f"\n{_CREDIT * header}{latex_source(one, page)}" for one in tables)
        return "".join(one.text() if kind == "text" else f"\n{html_source(one)}" for one in tables)

    for path in paths:
        chosen = _FORMATS.get(os.path.splitext(path)[1].lower(), kind)
        before, after = _WRAPPERS[chosen if stands_alone else "text"]
        write_atomically(ctx.interpreter.resolve(path), before + source(chosen) + after)
    if kind == "text" or ctx.state(ChunkDefaults).is_rendering:
        for table in tables:
            ctx.show(table)
    else:
        ctx.write(source(kind))
    return Character.of(source(kind).splitlines())
