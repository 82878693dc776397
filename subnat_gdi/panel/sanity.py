"""Checks for the errors that published tables really have."""

import numpy as np

from subnat_gdi.arrays import divide
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Notes
from subnat_gdi.panel.kinds import Locate
from subnat_gdi.panel.model import SEXES, Measure, numbers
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
_NINES = [10**digits - last for digits in range(3, 10) for last in (1, 0.1)]


def check(measure: Measure, study: Study, locate: Locate, notes: Notes) -> None:
    name = measure.indicator.name
    for frame in measure.sides.values():
        low, high = _POSSIBLE.get(name, (0, np.inf))
        # A built life expectancy that wild is already graded unstable.
        outside = ((frame["value"] < low) | (frame["value"] > high)) & (numbers(frame, "doubt", 0) == 0)
        if outside.any():
            raise InputError(
                f"{locate(frame, outside.to_numpy())}: "
                f"{name} is {frame['value'][outside].iloc[0]:g}, out of range "
                f"({low:g} to {high:g}). Correct it; list it under missing if it means no data; or, "
                "if the whole "
                "column is in other units, set the indicator's multiply."
            )
    if name in ("income", "gni_per_capita"):
        _check_income(measure, study, notes)
    if measure.by_sex:
        _check_total(measure, locate, notes)
        _check_published_ratio(measure, notes)
        _check_fractions(measure, study, locate, notes)
        _check_codes_for_no_data(measure, locate, notes)


def _check_codes_for_no_data(measure: Measure, locate: Locate, notes: Notes) -> None:
    for frame in (measure.sides[side] for side in SEXES):
        values = numbers(frame, "value")
        nines = np.isin(values, _NINES)
        if (
            nines.any()
            and (rest := values[values < values[nines].min()]).size
            and rest.max() < values[nines].min() / 3
        ):
            notes.warn(
                f"{locate(frame, nines)}: {measure.indicator.name} is {values[nines][0]:.10g}, far above "
                "the rest. If that is a code for no data, list it under missing = [...] in a study."
            )
            return


def _check_income(measure: Measure, study: Study, notes: Notes) -> None:
    name, values = (
        measure.indicator.name,
        np.concatenate([f["value"].dropna() for f in measure.sides.values()]),
    )
    if not len(values):
        return
    typical, (floor, cap) = np.median(values) / (study.gdi.ppp_rate or 1), study.gdi.income
    if typical < floor and name not in study.only:
        raise InputError(
            f"{name} is typically {typical:g}, "
            f"under the lower goalpost of {floor:g} PPP dollars a head: it looks "
            f"to be in thousands or in logs. For thousands, set multiply = 1000 under [indicator.{name}]; "
            "logs must be turned back into dollars."
        )
    if typical > cap:
        notes.warn(
            f"{name} is typically {typical:,.0f}, above the upper goalpost of {cap:,.0f}, "
            "which hides any gap. "
            "If it is in local currency, give ppp_rate or its own goalposts under [gdi]."
        )


def _check_total(measure: Measure, locate: Locate, notes: Notes) -> None:
    if "total" not in measure.sides:
        return
    frames = [measure.sides[side] for side in (*SEXES, "total")]
    female, male, total = (numbers(frame, "value") for frame in frames)
    slack = np.max([numbers(frame, "step", 0) for frame in frames], axis=0) + 1e-9
    known = np.isfinite(female + male + total)
    outside = known & (
        (total < np.minimum(female, male) - slack) | (total > np.maximum(female, male) + slack)
    )
    is_sum = (
        known & (np.abs(female + male - total) <= 2 * slack) & (total > 0) & (outside | (female * male == 0))
    )
    name = measure.indicator.name
    if is_sum.sum() > 0.9 * (known & (total > 0)).sum():
        if measure.indicator.kind != "count":
            notes.warn(
                f'{name} adds up like a head count, whose ratio is not a ratio of rates. Set kind = "count".'
            )
    elif outside.any():
        first = np.flatnonzero(outside)[0]
        notes.warn(
            f"{locate(frames[2], outside)}: "
            f"the total of {name} ({total[first]:g}) is not between the two sexes "
            f"({female[first]:g} and {male[first]:g}), in {outside.sum():,} of {known.sum():,} rows. "
            "The columns may be mislabelled."
        )


def _check_published_ratio(measure: Measure, notes: Notes) -> None:
    ratio = divide(*(numbers(measure.sides[side], "value") for side in SEXES))
    for published in (numbers(frame, "gpi") for frame in measure.sides.values() if "gpi" in frame):
        telling = np.isfinite(published) & (np.abs(ratio - 1) > 0.02)
        reciprocal = np.abs(published * ratio - 1) < np.abs(divide(published, ratio) - 1)
        if (telling & reciprocal).sum() > telling.sum() / 2:
            notes.warn(
                f"The published GPI of {measure.indicator.name} is the reciprocal of ours: "
                "either it is male over "
                "female, or the columns of the sexes are swapped."
            )


def _check_fractions(measure: Measure, study: Study, locate: Locate, notes: Notes) -> None:
    indicator, frames = measure.indicator, [measure.sides[side] for side in SEXES]
    values = np.array([np.where(numbers(f, "step", 0) > 0, numbers(f, "value"), np.nan) for f in frames])
    known = values[values > 0]
    if not len(known) or indicator.kind == "count" or known.max() > 300:
        return
    if known.max() <= 1:
        if indicator.per == 100 and not study.settings_for(indicator.name).per:
            notes.warn(
                f"{indicator.name} never passes 1 but is read as a percentage. If it holds fractions, say so "
                f"with --fraction {indicator.name} (per = 1), or its intervals will be too wide."
            )
        return
    small, rest = (values > 0) & (values <= 1), known[known > 1]
    # Truly small rates shade into the rest; fractions leave a chasm.
    if small.any() and rest.min() > 10:
        side = int(small[1].any() and not small[0].any())
        notes.warn(
            f"{locate(frames[side], small[side])}: "
            f"{indicator.name} is {values[side][small[side]][0]:g} while its "
            f"other values start at {rest.min():g}. Fractions may be mixed with percentages."
        )
