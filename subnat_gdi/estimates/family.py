"""The GDI's sister indices, for every cell. They are levels, so they have no band and no audit."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, fill
from subnat_gdi.errors import InputError
from subnat_gdi.estimates.input_names import input_label, side_of_input
from subnat_gdi.estimates.people import female_share
from subnat_gdi.estimates.stability import Rule, figure_rules, grade, origin_rules
from subnat_gdi.indices import development, distributed, inequality
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message, Notes, Remedy, Words
from subnat_gdi.panel.figures import Figures
from subnat_gdi.panel.model import Measure, Panel
from subnat_gdi.study import Study
from subnat_gdi.text.names import indicator_key

BY_SEX = {
    "gii": ("seats", "secondary_education", "labour_participation"),
    "gdi_1995": ("life_expectancy", "literacy", "enrolment", "income"),
    "gem": ("seats", "managers", "professionals", "income"),
}
_FOR_ALL = {"gii": ("maternal_mortality", "adolescent_births")}
_NOT_PERCENT = ("life_expectancy", "income")
# An index's columns, and its inputs by what a reason calls them.
_Computed = tuple[dict[str, Array], dict[Words, Figures]]


@dataclass(frozen=True, eq=False)
class IndexFigures:
    """An index with a row for each cell. `parts` has the index itself, and then what it is made of."""

    value: Array
    parts: dict[str, Array]
    given: Array
    pooled: Array
    stand_in: Array
    stability: pd.Categorical
    reason: pd.Categorical


def estimate_index(index: str, panel: Panel, study: Study, notes: Notes) -> IndexFigures:
    """One of "hdi", "gii", "gem" and "gdi_1995", for every cell."""
    parts, inputs = _hdi(panel, study) if index == "hdi" else _by_sex(index, panel, study, notes)
    absent = np.isnan(parts[index])
    rules = []
    for what, figures in inputs.items():
        for rule in (*figure_rules(figures, what), *origin_rules(figures, what)):
            rules.append(replace(rule, where=rule.where & absent) if rule.grade == "missing" else rule)
    rules.append(Rule("undefined", absent, Message("reason.zero_input")))
    rules.append(Rule("unassessed", ~absent, Message("reason.no_interval")))
    stability, reason = grade(rules, ~absent)
    return IndexFigures(
        value=parts[index],
        parts=parts,
        given=np.any([figures.given for figures in inputs.values()], axis=0),
        pooled=np.any([figures.pooled for figures in inputs.values()], axis=0),
        stand_in=np.any([figures.stand_in for figures in inputs.values()], axis=0),
        stability=stability,
        reason=reason,
    )


def _by_sex(index: str, panel: Panel, study: Study, notes: Notes) -> _Computed:
    measures = _measures_for(index, panel, study)
    values = {name: _in_percent(name, measures[name]) for name in BY_SEX[index]}
    female, male = ({name: pair[position] for name, pair in values.items()} for position in (0, 1))
    inputs: dict[Words, Figures] = {
        side_of_input(name, side, study.sides): measures[name].sides[side]
        for name in values
        for side in SEXES
    }
    if index == "gii":
        mortality, births = (measures[name].sides["total"] for name in _FOR_ALL[index])
        inputs |= dict(zip(map(input_label, _FOR_ALL[index]), (mortality, births), strict=True))
        parts = inequality.gii(
            female=female, male=male, maternal_mortality=mortality.value, adolescent_births=births.value
        )
        return parts, inputs
    share, aversion = female_share(panel), study.gdi.aversion
    if np.isnan(share).all():
        notes.warn(Message("family.equal_weights"))
    share = fill(share, 0.5)
    if index == "gem":
        return distributed.gem(female=female, male=male, share=share, aversion=aversion), inputs
    allowance = study.goalposts.life_allowance
    parts = distributed.gdi_1995(
        female=female, male=male, share=share, aversion=aversion, life_allowance=allowance
    )
    return parts, inputs


def _measures_for(index: str, panel: Panel, study: Study) -> dict[str, Measure]:
    measures = {indicator_key(name): measure for name, measure in panel.measures.items()}
    lacking: list[Words] = [
        Message("family.by_sex", name=name)
        for name in BY_SEX[index]
        if name not in measures or not measures[name].by_sex
    ]
    lacking += [name for name in _FOR_ALL.get(index, ()) if name not in measures]
    if lacking:
        raise InputError(Message("family.lacking", index=study.sides.index_label(index), names=lacking))
    return measures


def _in_percent(name: str, measure: Measure) -> list[Array]:
    """Each sex's values, as percentages if the formula takes them so."""
    values, indicator = [figures.value for figures in measure.sexes], measure.indicator
    if name in _NOT_PERCENT:
        return values
    if indicator.counts_people:
        values = [own * (100 / indicator.per) for own in values]
    highest = np.nanmax(values, initial=0)
    if 0 < highest <= 1 or (highest > 100 and name != "enrolment"):
        fractions = Remedy(Message("family.holds_fractions"), {("indicator", indicator.name, "per"): 1})
        remedies = [fractions] if highest <= 1 else []
        raise InputError(Message("family.not_percent", remedies=remedies, name=name, highest=highest))
    return values


def _hdi(panel: Panel, study: Study) -> _Computed:
    """From the figures for everyone where they are given, and else from the two sides by population."""
    share, values = fill(female_share(panel), 0.5), {}
    inputs: dict[Words, Figures] = {}
    for name in development.INPUTS:
        names = [name, "gni_per_capita"] if name == "income" else [name]
        sources = [found for found in names if found in panel.measures]
        if not sources:
            raise InputError(Message("family.lacking", index=study.sides.index_label("hdi"), names=[name]))
        female, male = (panel.figures(name, side).value for side in SEXES)
        first, last = (panel.figures(source, "total").value for source in (sources[0], sources[-1]))
        values[name] = fill(fill(first, last), share * female + (1 - share) * male)
        described = next(iter(panel.measures[sources[0]].sides.values()))
        inputs[input_label(name)] = replace(described, value=values[name])
    indices = development.dimensions(values, "total", study.goalposts)
    return {"hdi": development.hdi(indices, study.goalposts), **indices}, inputs
