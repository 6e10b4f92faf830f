"""One table, in memory and as files whose rows differ from one file to the next."""

import numpy as np
import pandas as pd
import pytest

pytest.importorskip("dask")

ROWS, FILES = 6000, 6


@pytest.fixture(scope="session")
def sales() -> pd.DataFrame:
    random = np.random.default_rng(7)
    x = np.sort(random.gamma(3, 2, ROWS))
    table = pd.DataFrame(
        {
            "x": x,
            "z": random.normal(size=ROWS),
            "w": random.uniform(0.5, 2, ROWS),
            "year": np.repeat(np.arange(2015, 2015 + FILES, dtype=np.int32), ROWS // FILES),
            "size": random.integers(8, 13, ROWS, dtype=np.int32),
            "shop": random.choice(list("bcdefghijk"), ROWS),
            "gappy": np.where(random.random(ROWS) < 0.1, np.nan, random.normal(size=ROWS)),
        }
    )
    # The baseline is in the last file alone, and one shop only in rows that lack a value.
    table.loc[ROWS - 50 :, "shop"] = "a"
    table.loc[:9, ["shop", "gappy"]] = "zz", np.nan
    table.loc[20:29, "w"] = 0
    table["y"] = 20 + x + table.z * (table["size"] - 9) + random.normal(size=ROWS)
    return table


@pytest.fixture(scope="session")
def folder(sales, tmp_path_factory):
    root = tmp_path_factory.mktemp("data")
    (root / "sales").mkdir()
    (root / "text").mkdir()
    sales.to_parquet(root / "all.parquet")
    for year, rows in sales.groupby("year"):
        rows.to_parquet(root / "sales" / f"{year}.parquet", index=False, row_group_size=300)
        rows.to_csv(root / "text" / f"{year}.csv", index=False)
    return root


@pytest.fixture
def run(r, folder):
    """Runs code in which `d` is the table in memory, and `ds` the same as a dataset."""
    setup = f"""
        d <- as.data.frame(arrow::read_parquet("{folder.as_posix()}/all.parquet"))
        ds <- open_dataset("{folder.as_posix()}/sales/*.parquet")
    """
    return lambda code: r(setup + code)
