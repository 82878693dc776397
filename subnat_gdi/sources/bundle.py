"""The examples that come with the package."""

from pathlib import Path

from subnat_gdi.errors import InputError
from subnat_gdi.text.choices import did_you_mean

EXAMPLES = ("morocco", "invented")


def example(name: str = "morocco") -> Path:
    """The study file of a bundled example: "morocco" (real census figures) or "invented"."""
    if name.lower() not in EXAMPLES:
        raise InputError(f'There is no example "{name}". {did_you_mean(name, EXAMPLES)}')
    package = Path(__file__).parents[1]
    # A wheel carries the folders inside the package; a checkout has them beside it.
    root = package / "bundled" if (package / "bundled").is_dir() else package.parent
    return root / "data" / f"{name.lower()}.toml"
