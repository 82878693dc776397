"""Checks for the errors that published tables really have."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, divide, fill
from subnat_gdi.errors import InputError
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message, Notes, Remedy
from subnat_gdi.panel.figures import NO_DOUBT, Figures
from subnat_gdi.panel.model import Measure
from subnat_gdi.panel.table_figures import Locate
from subnat_gdi.reading.verify.figures import FEW_EVENTS, not_between, not_their_sum, zeros_stand_apart
from subnat_gdi.study import Study

# Outside these an input of an index is a mistake, not an extreme.
_POSSIBLE = {
    "life_expectancy": (10, 120),
    "expected_schooling": (0, 35),
    "mean_schooling": (0, 25),
    "wage_ratio": (0.05, 5),
    "labour_share_female": (0, 1),
    "population_share_female": (0.01, 0.99),
    **dict.fromkeys(("seats", "managers", "professionals"), (0, 100)),
}
# What the American Community Survey shows for a median income in its bottom or top band.
_BAND_EDGES = (2499, 250_001)
# A slipped decimal mark moves a ratio tenfold. Half of that is wild, if the other ratios lie close together.
_WILD_FACTOR, _WILD_DEVIATIONS = 5, 4
_OTHER_SCALE_FACTOR = 30
_DEVIATION_IN_MADS = 1.4826
_FEWEST_PEERS = 5
# A figure whose mark has slipped lies this far beyond all the others.
_BEYOND_THE_REST = 3
_FAR_OUTSIDE = 0.1
_HIGHEST_PERCENTAGE = 300


def check(measure: Measure, study: Study, locate: Locate, notes: Notes) -> None:
    """Refuse figures that cannot be right, and warn of those that look wrong."""
    _refuse_impossible(measure, locate)
    misread, warnings = list[Message](), list[Message]()
    if measure.indicator.name in ("income", "gni_per_capita"):
        misread += _income(measure, study, locate)
    if measure.by_sex:
        warnings += [*_total(measure, locate), *_published_ratio(measure)]
        misread += [*_fractions(measure, study, locate), *_band_edges(measure, locate)]
        warnings += [*([] if misread else _wild_ratios(measure, locate)), *_zeros(measure, locate)]
    for warning in (*misread, *warnings):
        notes.warn(warning)


def _setting(name: str, label: Message, **changes: object) -> Remedy:
    return Remedy(label, {("indicator", name, key): value for key, value in changes.items()})


def _no_data(*cells: str) -> Remedy:
    return Remedy(Message("sanity.means_no_data"), {"table.missing": list(cells)})


def _refuse_impossible(measure: Measure, locate: Locate) -> None:
    name = measure.indicator.name
    low, high = _POSSIBLE.get(name, (0, np.inf))
    for side in measure.sides.values():
        # A built life expectancy that wild is already graded unstable.
        outside = ((side.value < low) | (side.value > high)) & (side.doubt == NO_DOUBT)
        if outside.any():
            value = side.value[outside][0]
            remedies = [
                _no_data(f"{value:.10g}"),
                _setting(name, Message("sanity.other_units"), multiply=...),
            ]
            at, place = locate(side, outside), locate.place(outside)
            raise InputError(
                Message(
                    "sanity.impossible",
                    at=at,
                    remedies=remedies,
                    place=place,
                    name=name,
                    value=value,
                    low=low,
                    high=high,
                )
            )


def _income(measure: Measure, study: Study, locate: Locate) -> Iterator[Message]:
    name, rate = measure.indicator.name, study.gdi.ppp_rate or 1
    values = np.concatenate([side.value[np.isfinite(side.value)] for side in measure.sides.values()])
    if not len(values):
        return
    typical, (floor, cap) = np.median(values) / rate, study.goalposts.income
    if typical < floor and name not in study.only:
        remedies = [_setting(name, Message("sanity.in_thousands"), multiply=1000)]
        raise InputError(
            Message("sanity.income_low", remedies=remedies, name=name, value=typical, floor=floor)
        )
    if typical > cap:
        yield Message("sanity.income_high", name=name, value=typical, cap=cap)
    for side in measure.sides.values():
        tiny = (side.value > 0) & (side.value / rate < min(floor, typical / 100))
        if tiny.any():
            at, place, value = locate(side, tiny), locate.place(tiny), side.value[tiny][0]
            yield Message(
                "sanity.income_tiny", at=at, place=place, name=name, value=value, typical=typical * rate
            )
            return


def _total(measure: Measure, locate: Locate) -> Iterator[Message]:
    if "total" not in measure.sides:
        return
    name, sides = measure.indicator.name, [measure.sides[side] for side in (*SEXES, "total")]
    female, male, total = (side.value for side in sides)
    slack = np.max([*(fill(side.step, 0) for side in sides), _own_rounding(total)], axis=0) + 1e-9
    known = np.isfinite(female + male + total)
    outside = not_between(female, male, total, slack)
    is_sum = outside & ~not_their_sum(female, male, total, slack)
    are_head_counts = is_sum.sum() > (known & (female * male > 0)).sum() / 2
    if are_head_counts and measure.indicator.kind != "count":
        remedies = [_setting(name, Message("sanity.is_head_count"), kind="count")]
        yield Message("sanity.head_count", remedies=remedies, name=name)
    are_head_counts |= measure.indicator.kind == "count"
    wrong = not_their_sum(female, male, total, slack, loosely=True) if are_head_counts else outside
    # A median, or a rate that is weighted otherwise, may lie just outside the sexes here and there.
    is_far = not_between(female, male, total, slack + _FAR_OUTSIDE * total)
    if (wrong & is_far).any() or wrong.sum() > _FAR_OUTSIDE * known.sum():
        yield Message(
            f"sanity.total.{'not_sum' if are_head_counts else 'not_between'}",
            at=locate(sides[2], wrong),
            place=locate.place(wrong),
            name=name,
            total=total[wrong][0],
            female=female[wrong][0],
            male=male[wrong][0],
            wrong=int(wrong.sum()),
            count=int(known.sum()),
        )


def _own_rounding(values: Array) -> Array:
    """A figure may be printed with fewer digits than the rest of its column."""
    return np.select([values == values.round(digits) for digits in range(3)], [0.5, 0.05, 0.005], 0)


def _ratio(measure: Measure) -> Array:
    return divide(*(measure.sides[side].value for side in SEXES))


def _published_ratio(measure: Measure) -> Iterator[Message]:
    for published in (side.published_ratio for side in measure.sides.values()):
        if not np.isfinite(published).any():
            continue
        ratio = _ratio(measure)
        telling = np.isfinite(published) & (np.abs(ratio - 1) > 0.02)
        reciprocal = np.abs(published * ratio - 1) < np.abs(divide(published, ratio) - 1)
        if (telling & reciprocal).sum() > telling.sum() / 2:
            yield Message("sanity.reciprocal", name=measure.indicator.name)


def _printed(measure: Measure) -> Array:
    """A row for each sex, of the values that were printed rather than worked out from counts."""
    sides = [measure.sides[side] for side in SEXES]
    return np.array([np.where(side.step > 0, side.value, np.nan) for side in sides])


def _first_side(measure: Measure, where: Array) -> tuple[Figures, Array]:
    """The first sex that has any of the rows marked, and those rows."""
    position = int(not where[0].any())
    return measure.sides[SEXES[position]], where[position]


def _fractions(measure: Measure, study: Study, locate: Locate) -> Iterator[Message]:
    indicator, values = measure.indicator, _printed(measure)
    name, known = indicator.name, values[values > 0]
    if not len(known) or indicator.kind == "count" or known.max() > _HIGHEST_PERCENTAGE:
        return
    if known.max() <= 1:
        if indicator.per == 100 and not study.settings_for(name).per:
            yield Message("sanity.fractions", name=name)
        return
    small, least_of_rest = (values > 0) & (values <= 1), known[known > 1].min()
    # Truly small rates shade into the rest; fractions leave a chasm.
    small &= (100 * values > least_of_rest / 2) & (100 * values < 2 * known.max())
    if small.any() and least_of_rest > 10:
        side, rows = _first_side(measure, small)
        at, place, value = locate(side, rows), locate.place(rows), side.value[rows][0]
        yield Message(
            "sanity.mixed_fractions", at=at, place=place, name=name, value=value, rest=least_of_rest
        )


def _band_edges(measure: Measure, locate: Locate) -> Iterator[Message]:
    name, (female, male) = measure.indicator.name, (measure.sides[side] for side in SEXES)
    edges = np.isin(female.value, _BAND_EDGES) & (female.value == male.value)
    if edges.any():
        at, place, value = locate(female, edges), locate.place(edges), female.value[edges][0]
        remedies = [_no_data(*map(str, _BAND_EDGES))]
        yield Message("sanity.band_edge", at=at, remedies=remedies, place=place, name=name, value=value)


def _zeros(measure: Measure, locate: Locate) -> Iterator[Message]:
    values = _printed(measure)
    if (values == 0).any() and zeros_stand_apart(
        values, max(np.nanmax(measure.sides[side].step, initial=0) for side in SEXES)
    ):
        side, rows = _first_side(measure, values == 0)
        yield Message(
            "sanity.zeros",
            at=locate(side, rows),
            remedies=[_no_data("0", "0.0", "0.00")],
            place=locate.place(rows),
            name=measure.indicator.name,
            rest=values[values > 0].min(),
        )


def _wild_ratios(measure: Measure, locate: Locate) -> Iterator[Message]:
    name, (female, male) = measure.indicator.name, (measure.sides[side] for side in SEXES)
    ratio = _ratio(measure)
    usable = ratio > 0
    if not usable.any():
        return
    logs = np.log(np.where(usable, ratio, np.nan))
    usual, spread = _centre_and_spread(logs[usable])
    is_counted = (female.step == 0) & (male.step == 0)
    if abs(usual) > np.log(_OTHER_SCALE_FACTOR) and not is_counted[usable].all():
        at, place = locate(female, usable), locate.place(usable)
        yield Message(
            "sanity.other_scale",
            at=at,
            place=place,
            name=name,
            female=female.value[usable][0],
            male=male.value[usable][0],
        )
        return
    usuals = _usual_in_group(logs, locate.panel.cells["group"].cat.codes.to_numpy(), usual)
    distance = np.abs(logs - usuals)
    distance[_rests_on_few_events(measure)] = 0
    limit = np.clip(_WILD_DEVIATIONS * spread, np.log(_WILD_FACTOR), np.log(_OTHER_SCALE_FACTOR))
    distance[~_lies_beyond_the_rest(measure, usable & (distance <= limit))] = 0
    if count := int((distance > limit).sum()):
        wildest = np.arange(len(logs)) == np.nanargmax(distance)
        yield Message(
            f"sanity.wild.{'one' if count == 1 else 'several'}",
            at=locate(female, wildest),
            place=locate.place(wildest),
            name=name,
            female=female.value[wildest][0],
            male=male.value[wildest][0],
            ratio=ratio[wildest][0],
            usual=np.exp(usuals[wildest][0]),
            count=count - 1,
        )


def _lies_beyond_the_rest(measure: Measure, is_ordinary: Array) -> Array:
    """An odd ratio is no slip if both its figures are like other places', as a small place's often are."""
    values = np.array([measure.sides[side].value for side in SEXES])
    rest = values[:, is_ordinary]
    if measure.indicator.kind == "count" or not rest.size:
        return np.zeros(len(is_ordinary), dtype=bool)
    is_beyond = (values > _BEYOND_THE_REST * rest.max()) | (values < rest.min() / _BEYOND_THE_REST)
    # A total between the two bears them out.
    total = measure.sides["total"].value if "total" in measure.sides else np.nan
    middle = values.mean(axis=0)
    return is_beyond.any(axis=0) & ~(np.abs(total - middle) < np.ptp(values, axis=0) / 4)


def _rests_on_few_events(measure: Measure) -> Array:
    """A handful of deaths gives any ratio by chance, and its interval shows that."""
    indicator, sides = measure.indicator, [measure.sides[side] for side in SEXES]
    if indicator.kind == "count":
        return np.min([side.value for side in sides], axis=0) < FEW_EVENTS
    return np.min([side.value / indicator.per * side.n for side in sides], axis=0) < FEW_EVENTS


def _usual_in_group(logs: Array, group: Array, overall: float) -> Array:
    """The ratio among centenarians is judged against other centenarians."""
    if not group.any():
        return np.broadcast_to(overall, len(logs))
    by_group = pd.Series(logs).groupby(group)
    return np.where(by_group.transform("count") >= _FEWEST_PEERS, by_group.transform("median"), overall)


def _centre_and_spread(logs: Array) -> tuple[float, float]:
    if len(logs) < 3:
        return logs[np.argmin(np.abs(logs))], 0
    centre = float(np.median(logs))
    return centre, _DEVIATION_IN_MADS * float(np.median(np.abs(logs - centre)))
