"""The equally distributed indices of 1995: levels of achievement, discounted for the gap."""

import numpy as np

from subnat_gdi.arrays import Array, divide
from subnat_gdi.indices.development import InputRange, Inputs

_LIFE = InputRange("life_expectancy", 25, 85)
_PERCENT = InputRange("percentage", 0, 100)
_INCOME = InputRange("income", 100, 40_000)
_LOG_INCOME = InputRange("income", 100, 40_000, log=True)


def equally_distributed(female: Array, male: Array, share: Array, aversion: float) -> Array:
    """The mean of the two values that penalises their gap; `share` is the female share of people.

    >>> float(equally_distributed(np.array(0.25), np.array(1.0), np.array(0.5), 2))
    0.4
    """
    if aversion == 1:
        return female**share * male ** (1 - share)
    power = 1 - aversion
    # With aversion above 1, a zero on either side passes through infinity to a mean of zero.
    with np.errstate(divide="ignore", invalid="ignore"):
        return (share * female**power + (1 - share) * male**power) ** (1 / power)


def gdi_1995(
    *, female: Inputs, male: Inputs, share: Array, aversion: float = 2, life_allowance: float = 5
) -> dict[str, Array]:
    """The Gender-related Development Index, its parts, and the HDI that it discounts."""

    def indices(inputs: Inputs, shift: float) -> list[Array]:
        return [
            _LIFE.index(inputs["life_expectancy"] - shift),
            (2 * _PERCENT.index(inputs["literacy"]) + _PERCENT.index(inputs["enrolment"])) / 3,
            _LOG_INCOME.index(inputs["income"]),
        ]

    pairs = list(zip(indices(female, life_allowance / 2), indices(male, -life_allowance / 2), strict=True))
    parts = [equally_distributed(f, m, share, aversion) for f, m in pairs]
    index = np.mean(parts, axis=0)
    undiscounted = np.mean([equally_distributed(f, m, share, 0) for f, m in pairs], axis=0)
    return {
        "gdi_1995": index,
        **dict(zip(("health", "education", "income"), parts, strict=True)),
        "hdi_1995": undiscounted,
        "ratio_to_hdi": divide(index, undiscounted),
        "discount": 1 - divide(index, undiscounted),
    }


def gem(*, female: Inputs, male: Inputs, share: Array, aversion: float = 2) -> dict[str, Array]:
    """The Gender Empowerment Measure and its parts."""

    def representation(name: str) -> Array:
        return equally_distributed(female[name], male[name], share, aversion) / 50

    incomes = [_INCOME.index(side["income"]) for side in (female, male)]
    parts = {
        "political": representation("seats"),
        "economic": (representation("managers") + representation("professionals")) / 2,
        "income": equally_distributed(incomes[0], incomes[1], share, aversion),
    }
    return {"gem": np.mean(list(parts.values()), axis=0), **parts}
