"""Where the grammar and the templates are."""

from pathlib import Path


def resource_folder(name: str) -> Path:
    """An installed package holds the folder. In a checkout it is beside the package."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
