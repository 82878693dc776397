"""How the options of `analyse`, the flags of `run` and the keys of a study correspond."""

import re
import shlex
import sys
from typing import Any

TO_BE_GIVEN = "…"
_ON_WINDOWS = sys.platform == "win32"
_PLAIN = re.compile(r"[\w./:=+-]+")
_SPECIAL_IN_QUOTES = re.compile(r'["“”„`]|\$(?![ )]|$)|\\$' if _ON_WINDOWS else r'["`$\\!]')

# Where each option of the command line and of `analyse` sits in a study. Table keys keep their names.
OPTION_KEYS: dict[str, tuple[str, ...]] = {
    "boundaries": ("boundaries", "path"),
    "boundary_unit": ("boundaries", "unit"),
    "boundary_parent": ("boundaries", "parent"),
    "boundary_name": ("boundaries", "name"),
    "layer": ("boundaries", "layer"),
    "crs": ("boundaries", "crs"),
    "aliases": ("aliases",),
    "indicators": ("only",),
    "indices": ("indices",),
    "title": ("title",),
    "country": ("country",),
    "sources": ("sources",),
    "compare": ("compare",),
    "clusters": ("clusters",),
    "band": ("thresholds", "band"),
    "from_year": ("change", "start"),
    "to_year": ("change", "end"),
    "budget": ("budget", "amount"),
    "cost": ("budget", "cost"),
    "budget_indicator": ("shortlist", "by"),
    "budget_for": ("shortlist", "target"),
    "figures": ("output", "figures"),
    "gis": ("output", "gis"),
    "briefs": ("output", "briefs"),
    "xlsx": ("output", "xlsx"),
    "basemap": ("output", "basemap"),
    "language": ("language",),
    "worst": ("shortlist", "worst"),
    "rank_by": ("shortlist", "by"),
    "budget_rule": ("budget", "rule"),
    "floor": ("budget", "floor"),
    "cap": ("budget", "cap"),
    "reserve": ("budget", "reserve"),
    "average": ("average",),
    "memo": ("output", "memo"),
    "headline": ("output", "headline"),
    "breaks": ("output", "breaks"),
    "boundary_encoding": ("boundaries", "encoding"),
    "swap_axes": ("boundaries", "swap_axes"),
    "rank_on": ("shortlist", "on"),
    "within": ("within",),
    "currency": ("budget", "currency"),
    "gdi_method": ("gdi", "method"),
    "labels": ("output", "labels"),
    "embed": ("output", "embed"),
}
# Options that take an indicator's name, and the settings that they give it.
INDICATOR_OPTIONS: dict[str, dict[str, object]] = {
    "lower_is_better": {"lower_is_better": True},
    "higher_is_better": {"lower_is_better": False},
    "percent": {"kind": "proportion"},
    "fraction": {"kind": "proportion", "per": 1},
}
# Options that take NAME=VALUE, and the key of that indicator which each sets.
PAIR_OPTIONS = {"concept": "concept", "indicator_label": "label", "indicator_unit": "unit"}
_TABLE_OPTIONS_WITH_FLAGS = (
    "unit",
    "name",
    "parents",
    "year",
    "groups",
    "national",
    "sheet",
    "encoding",
    "decimal",
)
# A flag that is repeated for each item is in the singular.
_SINGULARS = {"indices": "index"} | {
    f"{one}s": one for one in ("parent", "group", "indicator", "source", "figure", "brief", "label")
}


def flag(option: str) -> str:
    """An option as it is typed.

    >>> flag("rank_by"), flag("parents")
    ('--rank-by', '--parent')
    """
    return "--" + _SINGULARS.get(option, option).replace("_", "-")


# The flag for each setting that has one.
FLAGS: dict[tuple[str, ...], str] = {
    **{path: flag(option) for option, path in OPTION_KEYS.items()},
    **{("table", option): flag(option) for option in _TABLE_OPTIONS_WITH_FLAGS},
}
_PAIR_FLAGS = {key: flag(option) for option, key in PAIR_OPTIONS.items()}
_INDICATOR_FLAGS = {
    setting: flag(option)
    for option, settings in INDICATOR_OPTIONS.items()
    for setting in settings.items()
    if len(settings) == 1
}


def quoted(text: str) -> str:
    """Text as one word of a command. Double quotes serve every shell, and Windows' has no others.

    >>> print(quoted("Fès"), quoted("Literacy (%)"))
    Fès "Literacy (%)"
    """
    if _PLAIN.fullmatch(text):
        return text
    if not _SPECIAL_IN_QUOTES.search(text):
        return f'"{text}"'
    # No quoting is safe in both of Windows' shells, so there the marks that they would act on are left open.
    return f'"{_SPECIAL_IN_QUOTES.sub(TO_BE_GIVEN, text)}"' if _ON_WINDOWS else shlex.quote(text)


def flags_for(path: tuple[str, ...], value: Any) -> str:
    """What to type to give a setting this value, or nothing if it has no flag. `...` is left to the user.

    >>> flags_for(("table", "parents"), ["state", "big region"])
    '--parent state --parent "big region"'
    """
    if path[0] == "indicator" and path[-1] in _PAIR_FLAGS:
        return f"{_PAIR_FLAGS[path[-1]]} {quoted(f'{path[1]}={TO_BE_GIVEN if value is ... else value}')}"
    if path[0] == "indicator" and (path[-1], value) in _INDICATOR_FLAGS:
        return f"{_INDICATOR_FLAGS[path[-1], value]} {quoted(path[1])}"
    if path not in FLAGS or value is False or value in ([], ""):
        return ""
    if value is True:
        return FLAGS[path]
    items = value if isinstance(value, list | tuple) else [value]
    return " ".join(f"{FLAGS[path]} {TO_BE_GIVEN if one is ... else quoted(str(one))}" for one in items)
