"""Reading Parquet files."""

from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, LazyDots
from rlite.library.base.files.connections import open_input
from rlite.library.dplyr.columns import select
from rlite.library.tibble.columns import make_tibble
from rlite.values import Promise, Value


@builtin("read_parquet", snake_case=("col_select",))
def read_parquet(ctx: Context, file: Value, col_select: Promise | None = None) -> Value:
    """Read a Parquet file into a tibble. Nested columns are an error.

    > try(arrow::read_parquet("survey.parquet"), silent = TRUE)
    """
    content, source, _ = open_input(ctx, file)
    from rlite.files.parquet import read_columns

    tibble = make_tibble(read_columns(content, source))
    return tibble if col_select is None else select(ctx, tibble, LazyDots([col_select], ("",)))
