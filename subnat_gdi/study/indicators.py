"""What each indicator is, how the indices are built, and every default threshold."""

from typing import Annotated

from pydantic import (
    AfterValidator,
    Field,
    NonNegativeFloat,
    PositiveFloat,
)

from subnat_gdi.indices.development import GROUP_EDGES, Goalposts
from subnat_gdi.study.fields import Band, Caseless, Kind, Settings, Texts, rising


class IndicatorSettings(Settings):
    label: str | None = None
    kind: Annotated[Kind | None, Caseless] = None
    per: PositiveFloat | None = None
    unit: str | None = None
    lower_is_better: bool = False
    adequacy: float | None = None
    multiply: PositiveFloat = 1
    design_effect: PositiveFloat | None = None
    cluster_survey: bool = False


class Thresholds(Settings):
    band: Band = (0.97, 1.03)
    gdi_band: Band = (0.975, 1.025)
    narrow_band: Band = (0.99, 1.01)
    wide_band: Band = (0.95, 1.05)
    gdi_groups: Annotated[tuple[float, float, float, float], AfterValidator(rising)] = GROUP_EDGES
    false_alarm: Annotated[float, Field(gt=0, lt=0.5)] = 0.05
    cv_unstable: PositiveFloat = 0.333
    cv_caution: PositiveFloat = 0.166
    n_unstable: NonNegativeFloat = 30
    n_caution: NonNegativeFloat = 50
    rounding_unstable: PositiveFloat = 0.166
    rounding_caution: PositiveFloat = 0.03
    small_denominator: NonNegativeFloat = 0.1
    gdi_population: NonNegativeFloat = 5000
    low_dimension: NonNegativeFloat = 0.1
    dimension_offset: PositiveFloat = 0.025
    coverage: Annotated[float, Field(ge=0, le=1)] = 0.99
    life_person_years: NonNegativeFloat = 5000
    life_interval: PositiveFloat = 20


class Development(Settings):
    life_expectancy: Annotated[tuple[float, float], AfterValidator(rising)] = Goalposts.life_expectancy
    expected_schooling: PositiveFloat = Goalposts.expected_schooling
    mean_schooling: PositiveFloat = Goalposts.mean_schooling
    income: Annotated[tuple[PositiveFloat, PositiveFloat], AfterValidator(rising)] = Goalposts.income
    life_allowance: NonNegativeFloat = Goalposts.life_allowance
    weights: tuple[PositiveFloat, PositiveFloat, PositiveFloat] = Goalposts.weights
    adequacy: Annotated[float, Field(gt=0, le=1)] | None = None
    aversion: NonNegativeFloat = 2
    ppp_rate: PositiveFloat | None = None
    stand_in_wage_ratio: PositiveFloat | None = None
    stand_in_from_parent: Texts = []
