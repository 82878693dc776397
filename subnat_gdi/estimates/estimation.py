"""From a panel of observations to the ratios and indices that a study asks for."""

from collections.abc import Mapping

import numpy as np

from subnat_gdi.errors import InputError
from subnat_gdi.estimates.borrowing import borrow_from_parents
from subnat_gdi.estimates.comparison import GDI, Comparison
from subnat_gdi.estimates.development import adaptation_of, compare_development, compare_hdis, input_names
from subnat_gdi.estimates.income import derive_income, in_ppp_dollars
from subnat_gdi.estimates.input_names import input_label
from subnat_gdi.estimates.inputs import standing_for, with_inputs
from subnat_gdi.estimates.modelling import model_inputs
from subnat_gdi.estimates.parity import compare
from subnat_gdi.estimates.pooling import with_aggregates
from subnat_gdi.estimates.published import checked_against, compare_published, ours_of
from subnat_gdi.estimates.wage_bill import TERMS
from subnat_gdi.indices.development import INPUTS
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message, Notes, Remedy
from subnat_gdi.panel.figures import Figures
from subnat_gdi.panel.life_tables import with_pooled_deaths
from subnat_gdi.panel.model import Measure, Panel
from subnat_gdi.reading.observations import POPULATION
from subnat_gdi.study import Study
from subnat_gdi.study.methods import NO_GDI, PPP_DOLLARS
from subnat_gdi.text.choices import choose
from subnat_gdi.text.names import indicator_key


def complete(panel: Panel, study: Study, notes: Notes) -> Panel:
    """Derive and model the inputs that places lack, pool the aggregates, and borrow from parents."""
    panel = derive_income(in_ppp_dollars(with_inputs(panel, study), study), study, notes)
    # A copy, in which each indicator gives way to its pooled form. Both at once would take much memory.
    panel = model_inputs(panel, study, notes).with_measures({})
    notes.progress(Message("stage.pooling"))
    _pool_in_place(panel, study)
    pooled = [name for name, measure in panel.measures.items() if not measure.is_published_ratio]
    for wanted in study.gdi.stand_in_from_parent:
        if indicator_key(wanted) not in TERMS:
            name = choose(wanted, pooled, Message("what.input"))
            panel.measures[name] = borrow_from_parents(panel.measures[name], panel, study.gdi.errors)
    return panel


def _pool_in_place(panel: Panel, study: Study) -> None:
    """Indicators mostly have the same weights, so each shares what it can with the one before."""
    before: Mapping[str, Figures] = {}
    for name, measure in panel.measures.items():
        if measure.is_published_ratio:
            continue
        whole = with_pooled_deaths(with_aggregates(measure, panel), panel, study.thresholds)
        shared = {side: own.sharing(before[side]) for side, own in whole.sides.items() if side in before}
        panel.measures[name] = whole.with_sides(shared)
        before = panel.measures[name].sides


def compare_all(panel: Panel, study: Study, notes: Notes) -> dict[str, Comparison]:
    """The GDI, if it can be made, then each indicator's GPI, and then the published ratios."""
    gdi = None if study.gdi.method == NO_GDI else _development(panel, study, notes)
    comparisons = {} if gdi is None else {GDI: gdi}
    measures = _to_compare(panel, study, has_gdi=bool(gdi and gdi.development))
    for measure in (one for one in measures if one.by_sex and one.indicator.name not in comparisons):
        notes.progress(Message("stage.estimating", name=measure.indicator.name))
        comparisons[measure.indicator.name] = compare(measure, study.sides, study.thresholds)
    own = dict(comparisons)
    for name, measure in panel.measures.items():
        if not measure.is_published_ratio:
            continue
        if ours := ours_of(measure, own):
            comparisons[ours] = checked_against(own[ours], measure)
        if any(one is measure for one in measures) and name not in own and (study.only or not ours):
            comparisons[name] = compare_published(measure, panel, study.thresholds)
    if not study.indices:
        _check_something_to_show(comparisons, panel, notes)
    return comparisons


def _development(panel: Panel, study: Study, notes: Notes) -> Comparison | None:
    """The GDI from its inputs or, failing those, from an HDI for each sex."""
    adaptation = adaptation_of(panel, study)
    needed = input_names(adaptation)
    if all(map(panel.has_by_sex, needed)):
        gdi = compare_development(panel, study)
        _tell_of_gdi(gdi, panel, study, notes)
        return gdi
    present = [name for name in needed if panel.has_by_sex(name) or standing_for(name, panel, study)]
    lacking = [name for name in needed if name not in present]
    if adaptation or study.gdi.estimate:
        raise InputError(Message("gdi.asked_but_lacking", lacking=map(input_label, lacking)))
    hdis = standing_for("hdi", panel, study)
    kept = {indicator_key(name) for name in study.only}
    if kept and kept.isdisjoint(indicator_key(name) for name in (GDI, *(one.indicator.name for one in hdis))):
        hdis = []
    if len(hdis) == 1:
        return compare_hdis(hdis[0], study)
    if hdis:
        notes.warn(Message("gdi.several_hdis", labels=[one.indicator.label for one in hdis]))
    elif present and lacking:
        # With one input, nobody was expecting an index.
        is_expected = len(present) > 1 and not (study.indices or study.only)
        (notes.warn if is_expected else notes.remark)(
            Message("gdi.lacking", present=map(input_label, present), lacking=map(input_label, lacking))
        )
    return None


def _tell_of_gdi(gdi: Comparison, panel: Panel, study: Study, notes: Notes) -> None:
    assert gdi.development is not None
    life = panel.measures["life_expectancy"] if "life_expectancy" in gdi.development.origins else None
    if life and life.sexes[0].pooled.any() and not life.deaths:
        notes.assume(Message("gdi.life_pooled"))
    is_in_dollars = study.method.currency == PPP_DOLLARS and "income" not in study.gdi.model_fields_set
    if is_in_dollars and "income" not in gdi.development.adaptation:
        notes.assume(Message("gdi.ppp_year"))
    for caveat in gdi.caveats:
        notes.assume(caveat)
    units = gdi.given & (panel.depth == panel.unit_depth(gdi.given))
    if not np.isfinite(gdi.ratio[units]).any():
        inputs = gdi.development.inputs["female"]
        blank = [name for name, values in inputs.items() if np.isnan(values[units]).all()]
        borrow = Remedy(Message("gdi.borrow"), {"gdi.stand_in_from_parent": blank})
        if blank:
            notes.warn(Message("gdi.blank", remedies=[borrow], names=map(input_label, blank)))


def _to_compare(panel: Panel, study: Study, *, has_gdi: bool) -> list[Measure]:
    """The indicators that get a ratio of their own. Weights get one only where there is nothing else."""
    for name, measure in panel.measures.items():
        if not measure.by_sex and set(SEXES) & set(measure.sides):
            raise InputError(Message("indicator.one_side", name=name))
    able = {
        name: measure
        for name, measure in panel.measures.items()
        if (measure.by_sex or measure.is_published_ratio) and name not in study.indices
    }
    if study.only:
        wanted = [
            choose(name, [*able, GDI, *study.indices], Message("what.indicator")) for name in study.only
        ]
        return [able[name] for name in dict.fromkeys(wanted) if name in able]
    weights = {POPULATION, *(measure.indicator.denominator_name for measure in panel.measures.values())}
    in_index = INPUTS if has_gdi or study.indices else ()
    own = [one for name, one in able.items() if name not in {*weights, *in_index} and not one.is_copy]
    return own if own or has_gdi or study.indices else list(able.values())


def _check_something_to_show(comparisons: dict[str, Comparison], panel: Panel, notes: Notes) -> None:
    if not comparisons:
        lacking = [name for name in INPUTS if not panel.has_by_sex(name)]
        raise InputError(
            Message("indicator.nothing", names=panel.measures, lacking=map(input_label, lacking))
        )
    pairs = (
        np.isfinite(one.female.value + one.male.value) | np.isfinite(one.ratio)
        for one in comparisons.values()
    )
    if not any(pair.any() for pair in pairs):
        notes.warn(Message("indicator.no_pairs"))
