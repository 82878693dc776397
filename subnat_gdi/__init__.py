"""Find where women and men fare differently inside a country.

The names in `__all__` are the public API. Everything else may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from subnat_gdi.errors import InputError
from subnat_gdi.version import __version__

if TYPE_CHECKING:
    from subnat_gdi.api import analyse, gdi, gpi
    from subnat_gdi.records.tabulation import tabulate
    from subnat_gdi.results import Results
    from subnat_gdi.sources.bundle import example

__all__ = ["InputError", "Results", "__version__", "analyse", "example", "gdi", "gpi", "tabulate"]

# Imported on first use, so that the command starts at once.
_HOMES = {"Results": "results", "example": "sources.bundle", "tabulate": "records.tabulation"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
