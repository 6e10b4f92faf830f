"""Any table by the name of its file, and the report on one for `rlite report`."""

from __future__ import annotations

from collections.abc import Sequence

from rlite.errors import RError, did_you_mean
from rlite.formula.terms import names_in
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.syntax.literals import quoted
from rlite.syntax.parser import parse
from rlite.values import Call, Character, List, Symbol, Value
from rlite.values.attributes import is_numeric
from rlite.values.names import backticked


@builtin("read_data")
def read_data(ctx: Context, file: str) -> List:
    """Read a table from a text, Excel, Parquet, Stata, SPSS, SAS or R file, by its extension.

    Column names are kept as they are written.

    > file <- tempfile(fileext = ".csv"); write.csv(cars, file, row.names = FALSE)
    > head(read_data(file))
    """
    from rlite.files.any_table import read_frame

    return read_frame(file if "://" in file else ctx.interpreter.resolve(file))


def report_on_file(
    ctx: Context,
    file: str,
    formula: str,
    output: str | None,
    units: Sequence[str] = (),
    at: Sequence[str] = (),
    cases: str = "rows",
) -> None:
    """Fit a formula to a file, and print or write the report. Settings are as `name=value`."""
    from rlite.library.rlite.report import report_of, write_report

    data = read_data(ctx, file)
    if (
        output
        and ctx.interpreter.resolve(output).resolve() == ctx.interpreter.resolve(file).resolve()
    ):
        raise RError(f"the report would overwrite the data in '{file}'")
    ctx.env.set("d", data)
    fit = ctx.evaluate(Call("lm", [_formula(formula, data), Symbol("d")], ["", "data"]))
    named = _settings(units, "--units speed=mph")
    unit_names = Character.of(list(named.values()), list(named)) if named else None
    setup = (f"d <- read_data({quoted(file)})",)
    result = report_of(ctx, fit, "", unit_names, _targets(ctx, data, at), cases, setup)
    if output:
        write_report(ctx, result, output)
    else:
        ctx.show(result.view)


def _formula(text: str, data: List) -> Call:
    columns = data.name_list()
    listing = f"The columns are {', '.join(map(backticked, columns[:30]))}."
    try:
        codes = [statement.expression for statement in parse(text, "<formula>")]
    except RError:
        codes = []
    code = codes[0] if len(codes) == 1 else None
    if not isinstance(code, Call) or code.head != "~" or len(code.args) != 2:
        raise RError(f"cannot read {quoted(text)} as a formula", f"Write it as 'y ~ x'. {listing}")
    for name in names_in(code):
        if name not in (*columns, ".", "pi", "T", "F"):
            raise RError(
                f"the data have no column '{name}'", did_you_mean(name, columns) or listing
            )
    return code


def _settings(pairs: Sequence[str], example: str) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise RError(f"cannot read '{pair}' as a name and a value", f"Write {example}.")
    return {name.strip(): value.strip() for name, _, value in (p.rpartition("=") for p in pairs)}


def _targets(ctx: Context, data: List, at: Sequence[str]) -> Value | None:
    columns = {}
    for name, text in _settings(at, "--at speed=10,20").items():
        like = data.get(name)
        if like is None:
            raise RError(f"the data have no column '{name}'", did_you_mean(name, data.name_list()))
        values = Character.of([value.strip() for value in text.split(",")])
        reader = "as.Date" if like.inherits("Date") else "as.numeric" if is_numeric(like) else None
        reader = "as.logical" if like.typeof == "logical" else reader
        columns[name] = ctx.apply(reader, values) if reader else values
    return List.named(columns) if columns else None
