"""Settles each indicator's kind, and with it the value, weight and sample size of every figure."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, divide, fill
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Notes
from subnat_gdi.messages.terms import capitalised
from subnat_gdi.panel.model import SEXES, Indicator, Measure, Method, doubted, numbers
from subnat_gdi.study import IndicatorSettings, Kind

Sides = dict[str, pd.DataFrame]
# Names the file, row and place of the first marked row of a frame.
Locate = Callable[[pd.DataFrame, Array], str]
MARGIN_IN_STANDARD_ERRORS = 1.645
ASSUMED_DESIGN_EFFECT = 2
# No gross ratio, in percent, comes near this.
_HIGHEST_GROSS_RATIO = 300
_KEPT = ("mark", "doubt", "given", "records", "gpi", "row", "table")


def settle(
    name: str,
    sides: Sides,
    people: Sides,
    settings: IndicatorSettings,
    is_percent: bool,
    locate: Locate,
    notes: Notes,
) -> Measure:
    """`people` is the table's own population by side; `is_percent` is whether its cells say so."""

    def has(*fields: str) -> bool:
        return any(np.isfinite(numbers(frame, field)).any() for frame in sides.values() for field in fields)

    from_counts = has("count") and has("population")
    kind = settings.kind or _infer(name, sides, has, settings, is_percent, locate, notes)
    per = settings.per or (100 if kind in ("proportion", "rate") or from_counts else 1)
    if kind == "proportion":
        method: Method = "koopman"
    else:
        method = "poisson" if kind == "count" or (kind == "rate" and not has("se", "moe")) else "fieller"
    assumed = (
        settings.cluster_survey
        and not settings.design_effect
        and method != "fieller"
        and not has("se", "moe")
    )
    indicator = Indicator(
        name=name,
        label=settings.label or capitalised(re.sub(r"(?<=\d)_(?=\d)", "–", name).replace("_", " ")),
        kind=kind,
        method=method,
        per=per,
        unit=settings.unit or ("%" if per == 100 else ""),
        lower_is_better=settings.lower_is_better,
        adequacy=settings.adequacy,
        design_effect_assumed=assumed,
    )
    design_effect = settings.design_effect or (ASSUMED_DESIGN_EFFECT if assumed else 1)
    if has("n") and not has("se", "moe") and design_effect == 1 and method != "fieller":
        notes.assume(
            "Sample sizes are taken at face value. Intervals are too narrow if the survey was clustered."
        )
    elif has("count") and design_effect == 1:
        notes.assume("For a full count, an interval shows chance variation at that size, not sampling error.")
    settled = {
        side: _figures(frame, people.get(side), indicator, settings.multiply, design_effect)
        for side, frame in sides.items()
    }
    if kind == "proportion":
        for frame in settled.values():
            if (over := numbers(frame, "value") > per * (1 + 1e-9)).any():
                raise InputError(
                    f"{locate(frame, over)}: {name} is {frame['value'][over].iloc[0]:g}, out of range for a "
                    f'proportion (0 to {per:g}). Correct it, or set kind = "rate" for a gross ratio.'
                )
    return Measure(indicator, settled)


def _infer(
    name: str,
    sides: Sides,
    has: Callable[..., bool],
    settings: IndicatorSettings,
    is_percent: bool,
    locate: Locate,
    notes: Notes,
) -> Kind:
    if has("count") and not has("population", "value"):
        return "count"
    if not (has("count") and has("population")) and not has("n") and not is_percent and not settings.per:
        return "amount"
    per = settings.per or 100
    highest = 0.0
    for frame in (sides[side] for side in SEXES if side in sides):
        share = fill(
            divide(numbers(frame, "count"), numbers(frame, "population")),
            numbers(frame, "value") * settings.multiply / per,
        )
        highest = max(highest, np.nanmax(share, initial=0))
        if highest * 100 > _HIGHEST_GROSS_RATIO and not has("count"):
            notes.warn(
                f"{locate(frame, share == highest)}: {name} is {highest * per:g}, "
                "out of range for a percentage, "
                "so it is taken as an amount. A sample size alone cannot give an amount's precision."
            )
            return "amount"
        if highest > 1 + 1e-9:
            notes.warn(
                f"{locate(frame, share > 1 + 1e-9)}: {name} passes {per:g}, "
                "out of range for a proportion, so it is "
                'taken as a gross ratio throughout. If that is right, set kind = "rate"; if not, '
                "correct the row."
            )
            return "rate"
    return "proportion"


def _figures(
    given: pd.DataFrame,
    people: pd.DataFrame | None,
    indicator: Indicator,
    multiply: float,
    design_effect: float,
) -> pd.DataFrame:
    count, population = numbers(given, "count"), numbers(given, "population")
    counted = count if indicator.kind == "count" else indicator.per * divide(count, population)
    value = fill(counted, numbers(given, "value") * multiply)
    exact = np.isfinite(counted) | (indicator.kind == "count")
    se = fill(numbers(given, "se"), numbers(given, "moe") / MARGIN_IN_STANDARD_ERRORS) * multiply
    size = fill(numbers(given, "n"), np.where(exact, population, np.nan)) / design_effect
    if indicator.kind == "proportion":
        # Where both are known the smaller counts: a tiny standard error from a tiny sample is luck.
        share = value / indicator.per
        implied = divide(share * (1 - share), (se / indicator.per) ** 2)
        size = np.fmin(size, np.where(implied > 0, implied, np.nan))
    elif indicator.kind == "count":
        size = np.full(len(given), 1 / design_effect)
    columns = {
        "value": value,
        "population": population if people is None else fill(population, numbers(people, "value")),
        "step": np.where(exact, 0, numbers(given, "step") * multiply),
        **({"se": se} if indicator.method == "fieller" else {"n": size}),
    }
    frame = given[given.columns.intersection(_KEPT)].assign(
        **{name: values for name, values in columns.items() if name == "value" or np.isfinite(values).any()}
    )
    return doubted(frame, (population == 0) & np.isnan(value), "there is nobody in the denominator", 0)
