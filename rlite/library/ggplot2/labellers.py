"""Labellers, which write the strips of panels. Each gives a list of lines from a data frame."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from rlite.errors import RError
from rlite.graphics.fonts import Label
from rlite.interpreter.builtins import as_builtin, builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Promise, Unsupported
from rlite.library.graphics.labels import labels_of
from rlite.library.rlang.functions import as_function
from rlite.library.scales.text_labels import wrapped
from rlite.values import Call, Character, Expression, Function, List, Value
from rlite.values.coercion import as_character, as_list
from rlite.values.frames import height, make_frame


def strip_lines(
    ctx: Context, labeller: Function, values: Mapping[str, Sequence[str]]
) -> Sequence[Sequence[Label]]:
    frame = make_frame({name: Character.of(texts) for name, texts in values.items()})
    lines = [labels_of(ctx, line) for line in as_list(ctx.apply(labeller, frame)).items]
    if not lines or any(len(line) != height(frame) for line in lines):
        raise RError(
            "A labeller must give a list with a label for each level.", "See as_labeller()."
        )
    return lines


def _lines(ctx: Context, lines: list[Value], multi_line: bool) -> List:
    return List(lines if multi_line else [ctx.apply("paste", *lines, sep=", ")])


@builtin("label_value", snake_case=("multi_line",))
@builtin("label_both", snake_case=("multi_line",))
@builtin("label_parsed", snake_case=("multi_line",))
def label_value(ctx: Context, labels: List, multi_line: bool = True, sep: str = ": ") -> List:
    """Label panels by their values: alone, after the variable's name, or as mathematics.

    > label_both(data.frame(cyl = c(4, 6)))
    """

    def written(name: str, column: Value) -> Value:
        texts = as_character(column).strings()
        if ctx.generic == "label_parsed":
            return Expression([ctx.apply("str2lang", text) for text in texts])
        return Character.of(
            [f"{name}{sep}{text}" for text in texts] if ctx.generic == "label_both" else texts
        )

    return _lines(ctx, [written(name, column) for name, column in labels.pairs()], multi_line)


@builtin("label_wrap_gen", snake_case=("multi_line",))
def label_wrap_gen(width: int = 25, multi_line: bool = True) -> Value:
    """A labeller that breaks long labels into lines.

    > ggplot(mpg, aes(displ, hwy)) + facet_wrap(~trans, labeller = label_wrap_gen(10))
    """

    def label(ctx: Context, labels: List) -> List:
        return List(
            [wrapped(ctx, line, width) for line in _lines(ctx, labels.items, multi_line).items]
        )

    return as_builtin(label)


@builtin("label_bquote")
def label_bquote(ctx: Context, rows: Promise | None = None, cols: Promise | None = None) -> Value:
    """A labeller that writes mathematics, in which `.(name)` stands for a variable's value.

    > ggplot(mtcars, aes(wt, mpg)) + facet_wrap(~cyl, labeller = label_bquote(n == .(cyl)))
    """
    formulas = [
        (own, as_character(ctx.apply("all.vars", own.expression)).strings())
        for own in (rows, cols)
        if own
    ]

    def label(ctx: Context, labels: List) -> List:
        names = set(labels.name_list())
        formula = next((own for own, used in formulas if not names.isdisjoint(used)), None)
        if formula is None:
            return labels
        code = Call("bquote", [formula.expression])
        columns = {name: as_list(column).items for name, column in labels.pairs()}
        panels = (
            dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
        )
        return List([Expression([ctx.evaluate(code, formula.env.child(own)) for own in panels])])

    return as_builtin(label)


def _relabelled(ctx: Context, rule: Value | None, name: str, column: Value) -> Value:
    """Labels by a named vector, a function of the values, or another labeller."""
    if rule is None:
        return column
    if isinstance(rule, Character):
        table = dict(zip(rule.name_list(), rule.strings(), strict=True))
        return Character.of([table.get(text, text) for text in as_character(column).strings()])
    function = as_function(ctx, rule)
    if "labels" in function.formals():
        return as_list(ctx.apply(function, make_frame({name: column}))).items[0]
    return ctx.apply(function, column)


def _by_rules(rules: dict[str, Value], usual: Value | None, multi_line: bool = True) -> Function:
    def label(ctx: Context, labels: List) -> List:
        lines = [_relabelled(ctx, rules.get(k, usual), k, v) for k, v in labels.pairs()]
        return _lines(ctx, lines, multi_line)

    return as_builtin(label)


@builtin("as_labeller")
def as_labeller(x: Value) -> Value:
    """A labeller from a named vector of labels, or from a function of the values.

    > ggplot(mtcars, aes(wt, mpg)) + facet_wrap(~am, labeller = as_labeller(c("0" = "Automatic")))
    """
    return _by_rules({}, x)


@builtin("labeller", snake_case=(".multi_line",))
def labeller(
    dots: Dots = NO_DOTS,
    _rows: Unsupported = None,
    _cols: Unsupported = None,
    _multi_line: bool = True,
    _default: Value | None = None,
) -> Value:
    """A labeller with a named vector or a function for each variable.

    > ggplot(mpg, aes(displ, hwy)) + facet_wrap(~drv, labeller = labeller(drv = toupper))
    """
    return _by_rules(dict(dots.items()), _default, _multi_line)
