"""The GDI's sister indices, for every cell. They are levels, so they have no band and no audit."""

from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, fill
from subnat_gdi.errors import InputError, quoted
from subnat_gdi.estimates.inputs import column, female_share
from subnat_gdi.estimates.stability import Rule, figure_rules, grade
from subnat_gdi.indices import development, distributed, inequality
from subnat_gdi.messages import Notes
from subnat_gdi.panel.model import SEXES, Panel, numbers
from subnat_gdi.study import Study
from subnat_gdi.text.names import indicator_key

BY_SEX = {
    "gii": ("seats", "secondary_education", "labour_participation"),
    "gdi_1995": ("life_expectancy", "literacy", "enrolment", "income"),
    "gem": ("seats", "managers", "professionals", "income"),
}
_FOR_ALL = {"gii": ("maternal_mortality", "adolescent_births")}
_NOT_PERCENT = ("life_expectancy", "income")


def estimate_index(index: str, panel: Panel, study: Study, notes: Notes) -> pd.DataFrame:
    """A row for each cell: given, the index and its parts, pooled, stand_in, stability and reason."""
    values, frames = _hdi(panel, study) if index == "hdi" else _by_sex(index, panel, study, notes)
    absent = np.isnan(values[index])
    rules = [rule for what, frame in frames.items() for rule in figure_rules(frame, what.replace("_", " "))]
    rules = [
        Rule(r.grade, r.where & absent, r.reason, r.detail) if r.grade == "missing" else r for r in rules
    ]
    rules.append(Rule("undefined", absent, "an input is zero where the formula divides by it"))
    rules.append(Rule("unassessed", ~absent, "no interval is computed for this index"))
    stability, reason = grade(rules, ~absent)
    flags = {
        name: np.any([numbers(frame, name, 0) > 0 for frame in frames.values()], axis=0)
        for name in ("given", "pooled", "stand_in")
    }
    return pd.DataFrame(values | flags | {"stability": stability, "reason": reason})


def _by_sex(
    index: str, panel: Panel, study: Study, notes: Notes
) -> tuple[dict[str, Array], dict[str, pd.DataFrame]]:
    measures = {indicator_key(name): measure for name, measure in panel.measures.items()}
    lacking = [
        f"{name} by sex" for name in BY_SEX[index] if name not in measures or not measures[name].by_sex
    ]
    lacking += [name for name in _FOR_ALL.get(index, ()) if name not in measures]
    if lacking:
        raise InputError(
            f"The {study.sides.index_label(index)} needs {quoted(lacking)}, which the tables lack."
        )
    sided: dict[str, Any] = {}
    for side in SEXES:
        sided[side] = {name: numbers(measures[name].sides[side], "value") for name in BY_SEX[index]}
    for name in (name for name in BY_SEX[index] if name not in _NOT_PERCENT):
        indicator = measures[name].indicator
        for side in SEXES:
            sided[side][name] = sided[side][name] * (100 / indicator.per if indicator.counts_people else 1)
        highest = np.nanmax([sided[side][name] for side in SEXES], initial=0)
        if 0 < highest <= 1 or (highest > 100 and name != "enrolment"):
            raise InputError(
                f"{name} must be a percentage, but its highest value is {highest:g}. Correct it or, "
                "if it holds "
                f"fractions, give --fraction {name} (per = 1)."
            )
    frames = {
        f"{study.sides.name(s)} {name}": measures[name].sides[s] for name in BY_SEX[index] for s in SEXES
    }
    if index == "gii":
        for_all: dict[str, Any] = {name: column(panel, name, "total") for name in _FOR_ALL[index]}
        frames |= {name: measures[name].sides["total"] for name in _FOR_ALL[index]}
        return inequality.gii(**sided, **for_all), frames
    share, aversion = _share(panel, notes), study.gdi.aversion
    if index == "gem":
        return distributed.gem(**sided, share=share, aversion=aversion), frames
    allowance = study.goalposts.life_allowance
    return distributed.gdi_1995(**sided, share=share, aversion=aversion, life_allowance=allowance), frames


def _share(panel: Panel, notes: Notes) -> Array:
    share = female_share(panel)
    if np.isnan(share).all():
        notes.warn("No population by sex is given, so the two sides are weighted equally.")
    return fill(share, 0.5)


def _hdi(panel: Panel, study: Study) -> tuple[dict[str, Array], dict[str, pd.DataFrame]]:
    """From the figures for everyone where they are given, and else from the two sides by population."""
    share, inputs, frames = fill(female_share(panel), 0.5), {}, {}
    for name in development.INPUTS:
        sources = [
            found for found in (name, "gni_per_capita")[: 1 + (name == "income")] if found in panel.measures
        ]
        if not sources:
            raise InputError(f'The Human Development Index needs "{name}", which the tables lack.')
        mixed = share * column(panel, name, "female") + (1 - share) * column(panel, name, "male")
        total = fill(column(panel, sources[0], "total"), column(panel, sources[-1], "total"))
        inputs[name] = fill(total, mixed)
        frames[name] = next(iter(panel.measures[sources[0]].sides.values())).assign(value=inputs[name])
    indices = development.dimensions(inputs, "total", study.goalposts)
    return {"hdi": development.hdi(indices, study.goalposts), **indices}, frames
