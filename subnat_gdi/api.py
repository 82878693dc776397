"""The functions of the public API."""

import logging
from collections.abc import Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.analysis import run_study
from subnat_gdi.arrays import divide
from subnat_gdi.errors import InputError
from subnat_gdi.export.fingerprints import input_hashes
from subnat_gdi.indices import development
from subnat_gdi.messages import Message, Notes, Words
from subnat_gdi.results import Results
from subnat_gdi.study import Study
from subnat_gdi.study_file import build_study, is_study_file

File = str | PathLike[str]
Names = str | Sequence[str]
_LOG = logging.getLogger("subnat_gdi")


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
    """Run a study file, or a table. Warnings go to the logger "subnat_gdi", and stay in `Results.warnings`.

    Parameters
    ----------
    source
        A study file (.toml), or a table as a path, a binary stream or a DataFrame.
    unit, name, parents, year, groups
        The columns of each place's key, its name, the levels above it (outermost first), the year, and
        groupings such as rural and urban. Those left out are detected.
    national
        The label of the published national row.
    indicators
        Give a GPI for these only.
    lower_is_better
        The indicators, such as dropout, in which the higher side is behind.
    boundaries
        A boundary file, a GeoDataFrame, "auto" or a download such as "geoboundaries:KEN:2".
    boundary_unit, boundary_parent
        The boundaries' attributes that match the unit and its parent.
    aliases
        Confirmed pairs of names, in the columns name and boundary_name.
    settings
        Any other part of a study, as nested dictionaries.
    **options
        The remaining flags of `subnat-gdi run`, and any key of a study's table.

    >>> table = pd.DataFrame({"unit": ["North", "South"], "work_female": [72, 88], "work_male": [80, 80]})
    >>> analyse(table).gpi.set_index("unit")["gpi"].dropna().to_dict()
    {'North': 0.9, 'South': 1.1}
    """
    options |= {"unit": unit, "name": name, "parents": parents, "year": year, "groups": groups}
    options |= {"national": national, "indicators": indicators, "lower_is_better": lower_is_better}
    options |= {"boundaries": boundaries, "boundary_unit": boundary_unit, "boundary_parent": boundary_parent}
    study = build_study(source, options | {"aliases": aliases}, settings)
    notes = Notes(on_warning=partial(_log, study))
    results = run(study, notes, Path(source) if is_study_file(source) else None)
    # The command says this in its summary, which a program may never print.
    if len(lacking := results.unjoined):
        _log(study, Message("api.unjoined", count=len(lacking), names=lacking["name"]))
    return results


def _log(study: Study, warning: Words) -> None:
    _LOG.warning("%s", study.speech.say(warning))


def run(study: Study, notes: Notes, study_file: Path | None = None) -> Results:
    """Run validated settings, as the command does."""
    if study.retired_phrases:
        notes.warn(Message("settings.retired_phrases", codes=study.retired_phrases))
    return Results(run_study(study, notes), input_hashes(study, study_file))


def _figures(values: Any) -> Any:
    figures = np.asarray(values, dtype=float)
    if (figures < 0).any():
        raise InputError(Message("api.negative", value=figures[figures < 0].flat[0]))
    return figures


def _like(template: Any, values: Any) -> Any:
    if isinstance(template, pd.Series):
        return pd.Series(values, template.index)
    return float(values) if np.ndim(values) == 0 else values


def gpi(*, female: Any, male: Any) -> Any:
    """The Gender Parity Index of numbers, arrays or Series; missing where the male value is zero.

    Parameters
    ----------
    female, male
        The two sides' figures for one indicator. Series are aligned by their index.

    >>> gpi(female=72, male=80)
    0.9
    """
    if isinstance(female, pd.Series) and isinstance(male, pd.Series) and not female.index.equals(male.index):
        female, male = female.align(male)
    return _like(female, divide(_figures(female), _figures(male)))


def gdi(*, female: Any, male: Any) -> Any:
    """The Gender Development Index with UNDP's goalposts.

    Parameters
    ----------
    female, male
        Each a dictionary or DataFrame of life_expectancy, expected_schooling and mean_schooling, in years,
        and income, in PPP dollars a head.

    >>> women = dict(life_expectancy=69.4, expected_schooling=12.61, mean_schooling=5.53, income=2958)
    >>> men = dict(life_expectancy=66.3, expected_schooling=12.56, mean_schooling=7.63, income=10696)
    >>> round(gdi(female=women, male=men), 2)
    0.85
    """
    goalposts, hdis = development.Goalposts(), {}
    for side, given in (("female", female), ("male", male)):
        if lacking := [name for name in development.INPUTS if name not in given]:
            raise InputError(Message("api.lacks_inputs", side=side, inputs=lacking))
        inputs = {name: _figures(given[name]) for name in development.INPUTS}
        hdis[side] = _like(
            given["income"], development.hdi(development.dimensions(inputs, side, goalposts), goalposts)
        )
    return gpi(**hdis)
