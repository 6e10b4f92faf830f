"""Every bundled data set loads, and is credited."""

from pathlib import Path

from rlite.library.datasets.objects import OBJECTS
from rlite.values.frames import height, is_frame


def test_every_data_set_loads_with_columns_of_one_height():
    for name, load in OBJECTS.items():
        data = load()
        assert len(data), name
        assert not is_frame(data) or {len(column) for column in data.items} == {height(data)}, name


def test_every_data_set_is_credited():
    page = (Path(__file__).parents[2] / "docs" / "datasets.md").read_text("utf-8")
    assert [name for name in OBJECTS if f"`{name}`" not in page] == []
