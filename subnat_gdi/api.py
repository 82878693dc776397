"""The functions of the public API."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.analysis import run_study
from subnat_gdi.arrays import divide
from subnat_gdi.errors import InputError, quoted
from subnat_gdi.export.inputs import input_hashes
from subnat_gdi.indices import development
from subnat_gdi.messages import Notes
from subnat_gdi.results import Results
from subnat_gdi.study_file import build_study, is_study_file

File = str | PathLike[str]
Names = str | Sequence[str]


def analyse(
    source: File | pd.DataFrame,
    *,
    unit: str | None = None,
    name: str | None = None,
    parents: Names | None = None,
    year: str | None = None,
    groups: Names | None = None,
    national: str | None = None,
    indicators: Names | None = None,
    lower_is_better: Names | None = None,
    boundaries: File | pd.DataFrame | None = None,
    boundary_unit: str | None = None,
    boundary_parent: str | None = None,
    aliases: File | pd.DataFrame | None = None,
    settings: Mapping[str, Any] | None = None,
    **options: Any,
) -> Results:
    """Run a study file, or a table given as a file or a DataFrame.

    The keywords mirror the flags of `subnat-gdi run`; `options` takes the rest of those, and any key of
    a study's table. `settings` takes any other part of a study, as nested dictionaries.

    >>> table = pd.DataFrame({"unit": ["North", "South"], "work_female": [72, 88], "work_male": [80, 80]})
    >>> analyse(table).gpi.set_index("unit")["gpi"].dropna().to_dict()
    {'North': 0.9, 'South': 1.1}
    """
    options |= {
        **{
            "unit": unit,
            "name": name,
            "parents": parents,
            "year": year,
            "groups": groups,
            "national": national,
        },
        **{"indicators": indicators, "lower_is_better": lower_is_better, "boundaries": boundaries},
        **{"boundary_unit": boundary_unit, "boundary_parent": boundary_parent, "aliases": aliases},
    }
    return run(source, options, Notes(), settings)


def run(
    source: Any, options: Mapping[str, Any], notes: Notes, settings: Mapping[str, Any] | None = None
) -> Results:
    study = build_study(source, options, settings)
    outcome = run_study(study, notes)
    return Results(outcome, input_hashes(study, Path(source) if is_study_file(source) else None))


def _figures(values: Any) -> Any:
    figures = np.asarray(values, dtype=float)
    if (figures < 0).any():
        raise InputError(
            f"{figures[figures < 0].flat[0]:g} is negative, and a figure compared as a ratio cannot be."
        )
    return figures


def _like(template: Any, values: Any) -> Any:
    if isinstance(template, pd.Series):
        return pd.Series(values, template.index)
    return float(values) if np.ndim(values) == 0 else values


def gpi(*, female: Any, male: Any) -> Any:
    """The Gender Parity Index of numbers, arrays or Series; missing where the male value is zero.

    >>> gpi(female=72, male=80)
    0.9
    """
    if isinstance(female, pd.Series) and isinstance(male, pd.Series) and not female.index.equals(male.index):
        female, male = female.align(male)
    return _like(female, divide(_figures(female), _figures(male)))


def gdi(*, female: Any, male: Any) -> Any:
    """The Gender Development Index with UNDP's goalposts.

    Each side is a dictionary or DataFrame of life_expectancy, expected_schooling, mean_schooling and income.

    >>> women = dict(life_expectancy=69.4, expected_schooling=12.61, mean_schooling=5.53, income=2958)
    >>> men = dict(life_expectancy=66.3, expected_schooling=12.56, mean_schooling=7.63, income=10696)
    >>> round(gdi(female=women, male=men), 2)
    0.85
    """
    goalposts, hdis = development.Goalposts(), {}
    for side, given in (("female", female), ("male", male)):
        if lacking := [name for name in development.INPUTS if name not in given]:
            raise InputError(f"{side} lacks {quoted(lacking)}.")
        inputs = {name: _figures(given[name]) for name in development.INPUTS}
        hdis[side] = _like(
            given["income"], development.hdi(development.dimensions(inputs, side, goalposts), goalposts)
        )
    return gpi(**hdis)
