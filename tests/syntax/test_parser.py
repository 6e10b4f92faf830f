import random

import pytest

from rlite.errors import IncompleteCodeError, ParseError
from rlite.syntax import parser
from rlite.syntax.deparse import deparse_line
from rlite.syntax.parser import MAX_DEPTH, parse
from rlite.values import Call


def tree(code):
    """Code as nested brackets, with each function first."""
    if not isinstance(code, Call):
        return deparse_line(code) or "<empty>"
    arguments = [(f"{name}=" if name else "") + tree(value) for name, value in code.arguments()]
    return f"({' '.join([tree(code.function), *arguments])})"


def trees(text):
    return " ; ".join(tree(statement.expression) for statement in parse(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-2^2", "(- (^ 2 2))"),
        ("2^-1:3", "(: (^ 2 (- 1)) 3)"),
        ("2**3^4", "(^ 2 (^ 3 4))"),
        ("-a:b", "(: (- a) b)"),
        ("a - b - c", "(- (- a b) c)"),
        ("!a %in% b & c", "(& (! (%in% a b)) c)"),
        ("a + !b == c", "(+ a (! (== b c)))"),
        ("y ~ a | b", "(~ y (| a b))"),
        ("a = b <- 1 -> c", "(= a (<- b (<- c 1)))"),
        ("a<-1; a < -1", "(<- a 1) ; (< a (- 1))"),
        ("`<`(a, b) < c", "(< (< a b) c)"),
        ("x[1, ][[y[2]]]", "([[ ([ x 1 <empty>) ([ y 2))"),
        ("x[]; f(); f(,)", "([ x <empty>) ; (f) ; (f <empty> <empty>)"),
        ('"f"("a" = 1, b =, NULL = 2)', "(f a=1 b=<empty> NULL=2)"),
        ('a::b$"c"', '($ (:: a b) "c")'),
        ("x |> f(y) |> g(data = _)", "(g data=(f x y))"),
        ("x |> _$a[1]", "([ ($ x a) 1)"),
        ("repeat break", "(repeat (break))"),
        ("a +\n b\n+ c", "(+ a b) ; (+ c)"),
        ("(a\n+ b)", "(( (+ a b))"),
        ("if (a)\n b else\n c", "(if a b c)"),
        ("{if (a) b\n\n else c\n d}", "({ (if a b c) d)"),
        ("f({a\n b},\n c) # note", "(f ({ a b) c)"),
        ("iffy; NAs; .5; 1e3L; 0x10; ..1", "iffy ; NAs ; 0.5 ; 1000L ; 16 ; ..1"),
        (r'r"-(\d)")-"', r'"\\d)\""'),
        (r"'\x41\101\u{e9}\xc3\xa9\n'", r'"AAéé\n"'),
        ("a\r\nb", "a ; b"),
    ],
)
def test_trees_are_those_of_r(text, expected):
    assert trees(text) == expected


def test_statements_and_calls_know_their_places():
    text = "# note\nx <- 1;  y +\n  stats::sd(z)\n"
    first, second = parse(text, "script.R")
    assert [text[s.start : s.end] for s in (first, second)] == ["x <- 1", "y +\n  stats::sd(z)"]
    assert second.position.source.name == "script.R"
    assert second.position[1:] == (2, 10)
    assert second.expression.position[1:] == (2, 12)
    assert second.expression.args[1].position[1:] == (3, 3)


@pytest.mark.parametrize(
    ("text", "message", "cause", "line"),
    [
        ("1\nc(1 2)", "unexpected numeric constant", "comma", 2),
        ("f(a\nb)", "unexpected symbol", "'(' on line 1", 2),
        ("f(a]", "unexpected ']'", "needs its ')'", 1),
        ("a)", "unexpected ')'", "closes nothing", 1),
        ("if (a) b\nelse c", "unexpected 'else'", "} else {", 2),
        ("if (a = 1) b", "unexpected '='", "==", 1),
        ("a < b < c", "unexpected '<'", "do not chain", 1),
        ("x <- “a”", "unexpected input", "straight quote", 1),
        ("x <-\u00a01", "unexpected input", "no-break space", 1),
        ("a – b", "unexpected input", "minus sign", 1),
        ('a <- "x\nb <- "y"', "unexpected symbol", "opens on line 1", 2),
        (r'"C:\Users"', r"'\U' used without hex digits in character string", "path", 1),
        (r'"\d"', r"'\d' is an unrecognized escape in character string", "regular", 1),
        ("2x", "unexpected symbol", "digit", 1),
        ("> x", "unexpected '>'", "prompt", 1),
        ("1 + 2i", "complex numbers are not supported", "2i", 1),
        ("x |> f", "The pipe operator requires a function call as RHS", "brackets", 1),
        ("x |> f(_)", "pipe placeholder can only be used as a named argument", "data = _", 1),
        ("f(_)", "invalid use of pipe placeholder", "", 1),
        ("function(a, a) 1", "repeated formal argument 'a'", "", 1),
        ("(" * 101, "the code is nested too deeply", "100", 1),
        pytest.param(
            "-" * (MAX_DEPTH + 1) + "1", "the code is nested too deeply", "5,000", 1, id="-"
        ),
    ],
)
def test_errors_name_the_cause(text, message, cause, line):
    with pytest.raises(ParseError) as caught:
        parse(text)
    error = caught.value
    assert not isinstance(error, IncompleteCodeError)
    assert (error.message, error.position.line) == (message, line)
    assert cause in error.hint


@pytest.mark.parametrize("text", ["f(1,\n", "a +", "{\n a", "if (a)", "'text", "function(x)\n"])
def test_code_that_more_lines_could_complete(text):
    with pytest.raises(IncompleteCodeError, match="line 1"):
        parse(text)


def test_a_formula_of_thousands_of_terms():
    text = "y ~ " + " + ".join(f"x{term}" for term in range(2000))
    assert deparse_line(parse(text)[0].expression) == text


def test_random_text_parses_or_is_a_parse_error():
    pieces = [*"()[]{},;=+-^~?!:$@\\\"'`#%_\n “\0", "[[", "]]", "<-", "|>", "::", "<", "a", "f("]
    pieces += ["1", "1e", "0x", "1i", "if", "else", "for", "in", "function", 'r"(', '""', "\\u"]
    generator = random.Random(1)
    parsed = 0
    for _ in range(4000):
        text = "".join(generator.choices(pieces, k=generator.randint(1, 8)))
        try:
            parsed += len([deparse_line(statement.expression) for statement in parse(text)])
        except ParseError as error:
            assert error.position is not None, text
    assert parsed > 50


@pytest.mark.parametrize("state", ["empty", "damaged", "absent", "unwritable"])
def test_the_parser_loads_whatever_the_state_of_its_cache(state, tmp_path, monkeypatch):
    folder = {"absent": None, "unwritable": str(tmp_path / "gone")}.get(state, str(tmp_path))
    monkeypatch.setattr(parser, "cache_folder", lambda: folder)
    monkeypatch.setattr(parser, "_parser", parser._parser.__wrapped__)
    if state == "damaged":
        parse("1")
        (tables,) = tmp_path.iterdir()
        tables.write_bytes(tables.read_bytes()[:2000])
    assert trees("a + 1") == "(+ a 1)"
