"""Reading Stata and SPSS files into data frames."""

from rlite.errors import warn
from rlite.files.labelled import Variable, is_fully_labelled, labelled_factor, read_variables
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Unsupported
from rlite.library.base.files.connections import open_input
from rlite.values import Character, List, Value
from rlite.values.coercion import as_integer
from rlite.values.frames import make_frame


def _stata_column(variable: Variable, use_labels: bool) -> Value:
    values, labels = variable.values, variable.value_labels
    if use_labels and labels and is_fully_labelled(values, labels):
        return labelled_factor(values, labels)
    return as_integer(values) if variable.is_whole and not values.attrs else values


def _spss_column(variable: Variable, use_labels: bool) -> Value:
    values, labels = variable.values, variable.value_labels
    if not use_labels or labels is None:
        return values
    if not is_fully_labelled(values, labels):
        warn(
            f"Undeclared level(s) added in variable: {variable.name}",
            "It is now a factor; use.value.labels = FALSE keeps the numbers.",
        )
    return labelled_factor(values, labels)


@builtin("read.dta")
def read_dta(
    ctx: Context,
    file: Value,
    convert_dates: bool = True,
    convert_factors: bool = True,
    missing_type: Unsupported = None,
    convert_underscore: bool = False,
) -> List:
    """Read a Stata file of any version. A variable whose every value has a label is a factor.

    > try(foreign::read.dta("survey.dta"), silent = TRUE)
    """
    content, source, _ = open_input(ctx, file)
    variables = read_variables(content, source, "stata", convert_dates=convert_dates)
    frame = make_frame(
        (
            v.name.replace("_", ".") if convert_underscore else v.name,
            _stata_column(v, convert_factors),
        )
        for v in variables
    )
    frame = frame.with_attr("formats", Character.of([v.display_format for v in variables]))
    return frame.with_attr("var.labels", Character.of([v.label for v in variables]))


@builtin("read.spss")
def read_spss(
    ctx: Context, file: Value, use_value_labels: bool = True, to_data_frame: bool = False
) -> List:
    """Read an SPSS file, as a list or a data frame. Unlike in R, dates become dates.

    > try(foreign::read.spss("survey.sav", to.data.frame = TRUE), silent = TRUE)
    """
    content, source, _ = open_input(ctx, file)
    variables = read_variables(content, source, "spss")
    columns = {v.name: _spss_column(v, use_value_labels) for v in variables}
    labels = Character.of([v.label for v in variables], columns)
    result = make_frame(columns) if to_data_frame else List.named(columns)
    return result.with_attr("variable.labels", labels)
