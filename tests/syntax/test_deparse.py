import random

import pytest

from rlite.syntax.deparse import deparse, deparse_line
from rlite.syntax.parser import parse
from rlite.values import MISSING, NULL, Call, Character, Double, Integer, List, Logical, Symbol

BINARY = [
    "+",
    "-",
    "*",
    "/",
    "^",
    "%%",
    "%in%",
    ":",
    "<",
    "==",
    "&",
    "||",
    "~",
    "<-",
    "=",
    "[",
    "[[",
]
NAMES = ["a", "b.c", "two words", "if", "1st", "tick`", "é"]


def random_code(generator, depth):
    def part():
        return random_code(generator, depth - 1)

    def symbol():
        return Symbol(generator.choice(NAMES))

    leaves = [
        symbol,
        lambda: Double.of(generator.choice([0.5, 1e5, 1e-20, 123456.0, None])),
        lambda: Integer.of(generator.choice([7, None])),
        lambda: Logical.of(generator.choice([True, None])),
        lambda: Character.of("".join(generator.choices("a\"'\\\n\t\x01é", k=3))),
        lambda: NULL,
    ]
    calls = [
        *[lambda: Call(generator.choice(BINARY), [part(), part()])] * 6,
        *[lambda: Call(generator.choice("-+!~"), [part()])] * 2,
        lambda: Call("$", [part(), symbol()]),
        lambda: Call(symbol(), [part(), MISSING, part()], ["", "a", generator.choice(NAMES)]),
        lambda: Call("{", [part(), part()]),
        lambda: Call("if", [symbol(), part(), part()][: generator.randint(2, 3)]),
        lambda: Call("for", [symbol(), symbol(), part()]),
        lambda: Call("function", [List.named({"a": MISSING, "b c": part()}), part()]),
    ]
    return generator.choice(calls if depth > 0 else leaves)()


def shape(code):
    """The tree without the brackets that deparsing may have added."""
    if isinstance(code, Call):
        if code.head == "(":
            return shape(code.args[0])
        return [shape(code.function), code.arg_names, *map(shape, code.args)]
    if isinstance(code, List):
        return [code.name_list(), *map(shape, code.items)]
    return repr(code)


@pytest.mark.parametrize("width", [20, 500])
def test_deparsed_code_parses_to_the_same_tree(width):
    generator = random.Random(width)
    for _ in range(400):
        code = random_code(generator, generator.randint(1, 4))
        text = "\n".join(deparse(code, width))
        (statement,) = parse(text)
        assert shape(statement.expression) == shape(code), text


@pytest.mark.parametrize(
    "text",
    ["a + b * c/d^e%%f %in% g:h", "a^-b + 1", "a == !b & c", "y ~ -1 + x", "(function(x) x)(1)"],
)
def test_code_in_the_style_of_r_is_unchanged(text):
    assert deparse_line(parse(text)[0].expression) == text


def test_lines_break_once_the_width_is_passed():
    (statement,) = parse("lm(formula = response ~ first + second + third, data = d)")
    assert deparse(statement.expression, 20) == [
        "lm(formula = response ~ ",
        "    first + second + ",
        "        third, data = d)",
    ]


def test_only_the_lines_asked_for_are_written():
    assert deparse(Double.of([0.5] * 100_000), 20, max_lines=1) == ["c(0.5, 0.5, 0.5, 0.5, "]
