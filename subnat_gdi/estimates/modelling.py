"""Inputs that districts lack, with their pattern from a proxy and their level from the parent's figure."""

from dataclasses import replace

import numpy as np

from subnat_gdi.arrays import Array, divide, fill
from subnat_gdi.errors import InputError
from subnat_gdi.estimates.anchoring import Anchors, lowest_cells, shared_error
from subnat_gdi.estimates.input_names import input_label
from subnat_gdi.estimates.inputs import blank_input
from subnat_gdi.estimates.parity import standard_error
from subnat_gdi.estimates.pooling import with_aggregates
from subnat_gdi.indices import child_mortality
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message, Notes, Remedy
from subnat_gdi.panel.figures import MODELLED, NO_DOUBT, Figures
from subnat_gdi.panel.model import Measure, Panel
from subnat_gdi.study import Study
from subnat_gdi.study.indicators import ModelErrors
from subnat_gdi.text.choices import choose

# An error in the gap between the sexes is laid half on each, in opposite directions.
HALF_OF_GAP = {"female": 0.5, "male": -0.5}
_AGES_AT_DEATH = {"under_five_mortality": 5, "infant_mortality": 1}
# With fewer of the parent's people than this, the modelled places need not resemble it.
_ENOUGH_COVERAGE = 0.5


def proxy_measure(name: str, panel: Panel) -> Measure:
    """An indicator by sex that the study names, with its groups and parents pooled."""
    by_sex = [found for found in panel.measures if panel.has_by_sex(found)]
    return with_aggregates(panel.measures[choose(name, by_sex, Message("what.indicator"))], panel)


def model_inputs(panel: Panel, study: Study, notes: Notes) -> Panel:
    """The panel with life expectancy and schooling modelled as the study asks, where they are lacking."""
    modelled = {}
    for name, proxy in study.gdi.estimate or ():
        if proxy and name != "income":
            modelled[name] = _model(name, proxy_measure(proxy, panel), panel, study.gdi.errors, notes)
    return panel.with_measures(modelled)


def _model(name: str, proxy: Measure, panel: Panel, errors: ModelErrors, notes: Notes) -> Measure:
    published = {side: panel.figures(name, side) for side in SEXES}
    is_published = np.isfinite(published["female"].value + published["male"].value)
    units = lowest_cells(proxy.has_pair, panel)
    anchors = Anchors(units, is_published, panel)
    lacking = units & ~is_published
    _check_anchors(name, anchors, lacking, panel, notes)
    model = _life_expectancy if name == "life_expectancy" else _schooling
    sides = {}
    for side in SEXES:
        own, source = model(name, proxy, side, anchors, published[side], errors), proxy.sides[side]
        moving, shared = shared_error(published[side], anchors.cell, units, panel)
        own = replace(
            own,
            se=np.where(moving > 0, np.hypot(fill(own.se, 0), moving), own.se),
            shared_error=np.hypot(own.shared_error, shared / np.sqrt(2)) * np.sign(HALF_OF_GAP[side]),
            population=anchors.people[side],
            degrees_of_freedom=source.degrees_of_freedom,
            origin=np.where(np.isfinite(own.value), np.int8(MODELLED), np.int8(0)),
            doubt=source.doubt,
            given=np.asarray(True),
            series_break=source.series_break,
            copied=source.copied,
        )
        sides[side] = published[side].where(lacking, _with_method(own, proxy, anchors))
    known = panel.measures.get(name) or blank_input(name)
    return known.with_sides(sides)


def _with_method(figures: Figures, proxy: Measure, anchors: Anchors) -> Figures:
    label, mark = proxy.indicator.label, np.array(figures.mark)
    mark[:] = Message("model.mark_unanchored", proxy=label)
    mark[anchors.found] = Message("model.mark_anchored", proxy=label)
    return replace(figures, mark=mark).doubted(
        np.isnan(figures.value), Message("model.mark_no_anchor"), NO_DOUBT
    )


def _check_anchors(name: str, anchors: Anchors, lacking: Array, panel: Panel, notes: Notes) -> None:
    """Tell the user where a model has no published figure to go by, or fits it badly."""
    label, unanchored = input_label(name), lacking & ~anchors.found
    if unanchored.any() and name == "life_expectancy":
        notes.warn(Message("model.unanchored", places=_parents(unanchored, panel)))
    elif unanchored.any() and not (lacking & anchors.found).any():
        raise InputError(
            in_other_years(name, lacking, panel) or Message("model.no_anchor", input=label, name=name)
        )
    elif unanchored.any():
        notes.warn(Message("model.some_unanchored", input=label, places=_parents(unanchored, panel)))
    if (lacking & anchors.unweighted).any():
        notes.warn(Message("model.equal_weights"))
    if (partial := lacking & (anchors.coverage() < _ENOUGH_COVERAGE)).any():
        places = panel.describe(np.unique(anchors.cell[partial]))
        notes.warn(Message("model.partial", input=label, places=places, share=_ENOUGH_COVERAGE))


def in_other_years(name: str, units: Array, panel: Panel) -> Message | None:
    """What to do if an input is published, but for none of the years that these units have."""
    published = set(panel.cells["year"][np.isfinite(panel.figures(name, "female").value)])
    if not published or published & set(panel.cells["year"][units]):
        return None
    return Message(
        "model.other_years", input=input_label(name), years=[y for y in panel.years if y in published]
    )


def _parents(cells: Array, panel: Panel) -> list[str]:
    parents = panel.places["parent"].to_numpy()[panel.place[cells]].clip(0)
    return panel.places["name"].take(np.unique(parents)).tolist()


def _life_expectancy(
    name: str, proxy: Measure, side: str, anchors: Anchors, published: Figures, errors: ModelErrors
) -> Figures:
    indicator, figures = proxy.indicator, proxy.sides[side]
    # The study has said that it is one of the two, so a suggestion is enough to tell which.
    age = _AGES_AT_DEATH.get(indicator.meaning.concept or indicator.meaning.suggestion)
    if age is None:
        remedies = [
            Remedy(
                Message("model.deaths_before", age=age, count=age),
                {("indicator", indicator.name, "concept"): concept},
            )
            for concept, age in _AGES_AT_DEATH.items()
        ]
        raise InputError(Message("model.which_age", remedies=remedies, name=indicator.name))
    # A share worked out from counts is per 100 unless the study says otherwise.
    is_counted = indicator.per != 1 and (figures.step[anchors.units] == 0).all()
    scale = 1000 / indicator.per if is_counted else 1
    typical = np.nanmedian(figures.value[anchors.units]) * scale if anchors.units.any() else np.nan
    if not child_mortality.PLAUSIBLE[0] <= typical <= child_mortality.PLAUSIBLE[1]:
        raise InputError(Message("model.not_per_thousand", name=indicator.name, typical=typical))

    def years(mortality: Array) -> Array:
        found, mortality = np.full(len(mortality), np.nan), mortality[anchors.units] * scale
        under_five = mortality if age == 5 else child_mortality.under_five_from_infant(mortality, side)
        found[anchors.units] = child_mortality.life_expectancy(under_five, side)
        return found

    modelled, error = years(figures.value), standard_error(figures, indicator)
    shift = fill(anchors.published(published.value) - anchors.pooled(modelled, side), 0)
    # Without an anchor the level is in doubt too, and alike in every place.
    excess = np.sqrt(max(errors.life_expectancy_unanchored**2 - errors.life_expectancy_anchored**2, 0))
    return Figures(
        modelled + shift,
        se=(years(figures.value - error) - years(figures.value + error)) / 2,
        model_error=np.asarray(HALF_OF_GAP[side] * errors.life_expectancy_anchored),
        shared_error=np.where(anchors.found, 0, excess / 2),
    )


def _schooling(
    name: str, proxy: Measure, side: str, anchors: Anchors, published: Figures, errors: ModelErrors
) -> Figures:
    indicator, figures = proxy.indicator, proxy.sides[side]
    if indicator.lower_is_better and indicator.kind != "proportion":
        percent = Remedy(Message("model.is_percent"), {("indicator", indicator.name, "kind"): "proportion"})
        raise InputError(Message("model.proxy_reversed", remedies=[percent], name=indicator.name))
    pattern = indicator.per - figures.value if indicator.lower_is_better else figures.value
    factor = divide(anchors.published(published.value), anchors.pooled(pattern, side))
    error = errors.mean_schooling_anchored if name == "mean_schooling" else errors.expected_schooling_anchored
    return Figures(
        pattern * factor,
        se=standard_error(figures, indicator) * factor,
        model_error=fill(HALF_OF_GAP[side] * error * pattern * factor, 0),
    )
