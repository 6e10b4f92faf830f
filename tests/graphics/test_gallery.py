import runpy
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_gallery_shows_the_examples_as_they_are():
    markdown, pages = runpy.run_path(str(ROOT / "examples/plots/build_gallery.py"))["gallery"]()
    assert (ROOT / "docs/gallery.md").read_text("utf-8") == markdown
    assert all(page.alt and (ROOT / "docs" / path).exists() for path, page in pages.items())
