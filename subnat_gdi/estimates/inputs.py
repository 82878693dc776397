"""Inputs that the tables give only in part: income from the wage bill, and stand-ins from parents."""

from dataclasses import replace

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, divide, fill
from subnat_gdi.errors import InputError, quoted
from subnat_gdi.indices.income import from_wage_bill, wage_bill_errors
from subnat_gdi.layouts.layout import POPULATION
from subnat_gdi.messages import Notes
from subnat_gdi.panel.model import SEXES, Indicator, Measure, Panel, marks, numbers
from subnat_gdi.study import Study

Measures = dict[str, Measure]
WAGE_BILL = ("gni_per_capita", "wage_ratio", "labour_share_female", "population_share_female")


def column(panel: Panel, name: str, side: str, field: str = "value") -> Array:
    """A field of an input, all missing if the tables lack it."""
    sides = panel.measures[name].sides if name in panel.measures else {}
    return numbers(sides.get(side, panel.cells[[]]), field)


def female_share(panel: Panel) -> Array:
    """The female share of each cell's people, from whatever gives it."""
    share = column(panel, "population_share_female", "total")
    for name, field in ((POPULATION, "value"), ("life_expectancy", "population"), ("income", "population")):
        female, male = (column(panel, name, side, field) for side in SEXES)
        share = fill(share, divide(female, female + male))
    return share


def derive_income(panel: Panel, study: Study, notes: Notes) -> None:
    """Put income by sex into PPP dollars, and fill its gaps from the wage bill."""
    rate = fill(
        column(panel, "ppp_rate", "total"),
        study.gdi.ppp_rate or (np.nan if "ppp_rate" in panel.measures else 1),
    )
    for measure in (panel.measures[name] for name in ("income", "gni_per_capita") if name in panel.measures):
        measure.sides = {
            side: frame.assign(
                **{name: divide(frame[name], rate) for name in ("value", "se", "step") if name in frame}
            )
            for side, frame in measure.sides.items()
        }
    given = panel.measures.get("income")
    if "gni_per_capita" not in panel.measures:
        return
    values, assumed = _wage_bill_inputs(panel, study)
    if lacking := [
        name for name, found in zip(WAGE_BILL, values.values(), strict=True) if np.isnan(found).all()
    ]:
        if not (given and given.by_sex) and "hdi" not in study.indices:
            notes.warn(f"Income by sex cannot be derived from gni_per_capita without {quoted(lacking)}.")
        return
    errors = [column(panel, name, "total", "se") for name in WAGE_BILL]
    uncertain = np.isfinite(errors).any(axis=0) & ~assumed
    spread = np.full((3, len(panel.cells)), np.nan)
    spread[:, uncertain] = wage_bill_errors(
        {name: found[uncertain] for name, found in values.items()},
        {name: fill(error[uncertain], 0) for name, error in zip(values, errors, strict=True)},
        study.seed,
    )
    total = panel.measures["gni_per_capita"].sides["total"]
    shares = values["population_share"], 1 - values["population_share"]
    sides = dict(given.sides) if given else {}
    for side, income, se, share in zip(SEXES, from_wage_bill(**values), spread, shares, strict=False):
        derived = pd.DataFrame(
            {"value": income, "se": se, "covariance": spread[2], "stand_in": assumed * 1.0}
        )
        derived["population"] = numbers(total, "population") * share
        derived["given"] = numbers(total, "given")
        derived["mark"] = np.where(assumed, f"a wage ratio of {study.gdi.stand_in_wage_ratio} is assumed", "")
        own = sides.get(side, derived)
        sides[side] = pd.concat([own[own["value"].notna()], derived[own["value"].isna()]]).sort_index()
    panel.measures["income"] = Measure(given.indicator if given else Indicator("income", "Income"), sides)
    notes.assume("Income by sex is derived from each sex's share of the wage bill.")


def _wage_bill_inputs(panel: Panel, study: Study) -> tuple[dict[str, Array], Array]:
    share = female_share(panel)
    wages = fill(
        column(panel, "wage_ratio", "total"), divide(*(column(panel, "wage", side) for side in SEXES))
    )
    adults = divide(*(column(panel, "labour_participation", side, "population") for side in SEXES))
    odds = divide(*(column(panel, "labour_participation", side) for side in SEXES)) * fill(
        adults, divide(share, 1 - share)
    )
    gni = column(panel, "gni_per_capita", "total")
    stand_in = study.gdi.stand_in_wage_ratio
    values = {
        "gni": gni,
        "wage_ratio": fill(wages, stand_in or np.nan),
        "labour_share": fill(column(panel, "labour_share_female", "total"), odds / (1 + odds)),
        "population_share": share,
    }
    return values, np.isnan(wages) & np.isfinite(gni) & (stand_in is not None)


def borrow_from_parents(measure: Measure, panel: Panel) -> Measure:
    """Give each place that lacks the figure its parent's, with no precision of its own."""
    names = SEXES if measure.by_sex else ("total",)
    frames = [measure.sides[name] for name in names]
    values = [numbers(frame, "value").copy() for frame in frames]
    borrowed = np.zeros(len(panel.cells), dtype=bool)
    for depth in range(1, len(panel.levels)):
        lacking = np.flatnonzero((panel.depth == depth) & np.isnan(sum(values)))
        lacking = lacking[np.isfinite(np.sum(values, axis=0))[panel.parent_cell[lacking]]]
        borrowed[lacking] = True
        for value in values:
            value[lacking] = value[panel.parent_cell[lacking]]
    if not any(np.isfinite(value).any() for value in values):
        raise InputError(f"No parent has a figure for {measure.indicator.name} that could stand in. Add one.")
    changed = {
        name: frame.assign(
            value=value,
            stand_in=np.where(borrowed, 1, numbers(frame, "stand_in", 0)),
            mark=np.where(borrowed, "it is its parent's figure", marks(frame)),
            doubt=np.where(borrowed, 0, numbers(frame, "doubt", 0)),
            **{field: frame[field].mask(borrowed) for field in ("se", "n") if field in frame},
        )
        for name, frame, value in zip(names, frames, values, strict=True)
    }
    return replace(measure, sides=measure.sides | changed)
