"""The examples and outlines that come with the package."""

from pathlib import Path

from subnat_gdi.messages import Message
from subnat_gdi.text.choices import choose

EXAMPLES = ("morocco", "invented")


def bundled_folder(name: str) -> Path:
    """The folder "data" or "boundaries". A wheel has them inside the package; a checkout, beside it."""
    package = Path(__file__).parents[1]
    root = package / "bundled" if (package / "bundled").is_dir() else package.parent
    return root / name


def example(name: str = "morocco") -> Path:
    """The study file of a bundled example.

    Parameters
    ----------
    name
        "morocco" (real census figures) or "invented".
    """
    return bundled_folder("data") / f"{choose(name, EXAMPLES, Message('what.example'))}.toml"
