"""What to analyse: the validated settings, whether they come from flags, Python or a study file."""

import codecs
import re
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PlainSerializer,
    PositiveFloat,
    PositiveInt,
    ValidationInfo,
    model_validator,
)

from subnat_gdi.indices.development import GROUP_EDGES, Goalposts
from subnat_gdi.names import fold, slug
from subnat_gdi.wording import Sides

FORMAT_VERSION = 1


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _lower(value: Any) -> Any:
    return fold(value) if isinstance(value, str) else value


def _beside_study(value: Any, info: ValidationInfo) -> Any:
    if hasattr(value, "columns"):
        return value
    if not isinstance(value, str | Path):
        raise ValueError("give the path of a file, in quotes")
    folder = (info.context or {}).get("folder")
    # A study written on Windows must run elsewhere.
    return folder / PureWindowsPath(value).as_posix() if folder else Path(value)


def _source_text(value: Any) -> str:
    return value.as_posix() if isinstance(value, Path) else "a DataFrame"


def _around_one(band: tuple[float, float]) -> tuple[float, float]:
    if not 0 < band[0] <= 1 <= band[1]:
        raise ValueError("a band runs from at most 1 to at least 1, such as [0.97, 1.03]")
    return band


def _rising(values: tuple[float, ...]) -> tuple[float, ...]:
    if list(values) != sorted(set(values)):
        raise ValueError("each number must be greater than the one before")
    return values


def _known_encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name.removesuffix("-sig")
    except LookupError:
        raise ValueError('no encoding has this name; usual ones are "utf-8" and "cp1252"') from None


def _one_group(pattern: str) -> str:
    try:
        groups = re.compile(pattern).groups
    except re.error as error:
        raise ValueError(f"not a regular expression ({error})") from None
    if groups != 1:
        raise ValueError("put one pair of brackets around the part to keep, such as 'US(\\d+)'")
    return pattern


Texts = Annotated[list[str], BeforeValidator(_as_list)]
Source = Annotated[Any, BeforeValidator(_beside_study), PlainSerializer(_source_text, when_used="json")]
Band = Annotated[tuple[float, float], AfterValidator(_around_one)]
Encoding = Annotated[str, AfterValidator(_known_encoding)]
Caseless = BeforeValidator(_lower)
Kind = Literal["proportion", "rate", "count", "amount", "median"]
Index = Literal["gii", "gdi_1995", "gem", "hdi"]


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )


class Extract(Settings):
    column: str
    pattern: Annotated[str, AfterValidator(_one_group)]


class Table(Settings):
    path: Source
    sheet: str | None = None
    encoding: Encoding | None = None
    separator: Annotated[str, Field(min_length=1, max_length=1)] | None = None
    decimal: Literal[".", ","] | None = None
    header_rows: Annotated[list[PositiveInt], BeforeValidator(_as_list)] = []
    last_row: PositiveInt | None = None

    unit: str | None = None
    name: str | None = None
    parents: Texts = []
    sections: dict[str, Texts] = {}
    level: str | None = None
    year: str | None = None
    in_year: str | None = None
    groups: Texts = []
    national: str | None = None
    totals: Texts = []
    find_totals: bool = True

    sex: str | None = None
    female: Texts = []
    male: Texts = []
    indicator: str | None = None
    columns: dict[str, str] = {}

    extract: dict[str, Extract] = {}
    fill_down: Texts = []
    keep: dict[str, Texts] = {}
    drop: dict[str, Texts] = {}
    rename: dict[str, str] = {}
    missing: Texts = []
    zero: Texts = []
    negative: Annotated[Literal["refuse", "caution", "missing"], Caseless] = "refuse"
    crosswalk: Source | None = None

    builds: Annotated[Literal["life_expectancy", "expected_schooling", "mean_schooling"] | None, Caseless] = (
        None
    )
    by: str | None = None
    durations: dict[str, NonNegativeFloat] = {}
    years_of_deaths: PositiveFloat = 1

    @model_validator(mode="after")
    def _settings_that_go_together(self) -> Self:
        if bool(self.builds) != bool(self.by):
            raise ValueError('"builds" and "by" (the column of ages or levels) go together')
        if bool(self.female) != bool(self.male):
            raise ValueError('"female" and "male" go together')
        return self


class Boundaries(Settings):
    path: Source
    unit: str
    parent: str | None = None
    name: str | None = None
    level: str | None = None
    layer: str | None = None
    crs: str | None = None
    encoding: Encoding | None = None
    aliases: Source | None = None
    keep: dict[str, Texts] = {}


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
    gdi_groups: Annotated[tuple[float, float, float, float], AfterValidator(_rising)] = GROUP_EDGES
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
    life_expectancy: Annotated[tuple[float, float], AfterValidator(_rising)] = Goalposts.life_expectancy
    expected_schooling: PositiveFloat = Goalposts.expected_schooling
    mean_schooling: PositiveFloat = Goalposts.mean_schooling
    income: Annotated[tuple[PositiveFloat, PositiveFloat], AfterValidator(_rising)] = Goalposts.income
    life_allowance: NonNegativeFloat = Goalposts.life_allowance
    weights: tuple[PositiveFloat, PositiveFloat, PositiveFloat] = Goalposts.weights
    adequacy: Annotated[float, Field(gt=0, le=1)] | None = None
    aversion: NonNegativeFloat = 2
    ppp_rate: PositiveFloat | None = None
    stand_in_wage_ratio: PositiveFloat | None = None
    stand_in_from_parent: Texts = []


class Change(Settings):
    start: str | None = None
    end: str | None = None


class Budget(Settings):
    amount: PositiveFloat
    cost: Annotated[PositiveFloat | str, Field(union_mode="left_to_right")]
    indicator: str | None = None
    target: str = "female"
    pays_for: Annotated[Literal["everyone", "shortfall"], Caseless] = "everyone"
    year: str | None = None
    group: str = ""


class Output(Settings):
    figures: Annotated[
        list[Annotated[Literal["png", "svg", "pdf"], Caseless]], BeforeValidator(_as_list)
    ] = []
    gis: Annotated[list[Annotated[Literal["gpkg", "geojson"], Caseless]], BeforeValidator(_as_list)] = []
    briefs: Texts = []
    xlsx: bool | None = None
    basemap: str | None = None


class Study(Settings):
    version: Annotated[int, Field(ge=1, le=FORMAT_VERSION)]
    title: str | None = None
    country: str | None = None
    sources: Texts = []
    note: str | None = None
    invented: bool = False
    levels: Texts = []
    compare: tuple[str, str] | None = None
    only: Texts = []
    indices: Annotated[list[Annotated[Index, Caseless]], BeforeValidator(_as_list)] = []
    clusters: bool = False
    seed: NonNegativeInt = 0
    table: Annotated[list[Table], BeforeValidator(_as_list), Field(min_length=1)]
    boundaries: Boundaries | None = None
    all_indicators: IndicatorSettings = IndicatorSettings()
    indicator: dict[str, IndicatorSettings] = {}
    thresholds: Thresholds = Thresholds()
    gdi: Development = Development()
    change: Change = Change()
    budget: Budget | None = None
    output: Output = Output()

    @model_validator(mode="after")
    def _settings_that_go_together(self) -> Self:
        if self.compare and len({slug(name) for name in self.compare} - {""}) < 2:
            raise ValueError('"compare" needs two different names')
        if self.compare and "gii" in self.indices:
            raise ValueError("the Gender Inequality Index is defined for women and men only")
        if not self.boundaries and (self.clusters or self.output.figures or self.output.gis):
            raise ValueError("clusters, figures and GIS files need boundaries (--boundaries)")
        return self

    @property
    def sides(self) -> Sides:
        return Sides(*self.compare) if self.compare else Sides()

    @property
    def goalposts(self) -> Goalposts:
        chosen = self.gdi.model_dump(include=set(Goalposts.__dataclass_fields__))
        if not self.sides.are_sexes:
            chosen["life_allowance"] = 0
        return Goalposts(**chosen)

    def settings_for(self, name: str) -> IndicatorSettings:
        own = [found for key, found in self.indicator.items() if indicator_key(key) == indicator_key(name)]
        given = {key: value for found in own for key, value in found.model_dump(exclude_unset=True).items()}
        return self.all_indicators.model_copy(update=given)


def indicator_key(name: str) -> str:
    """What identifies an indicator, however its name is cased or spaced."""
    return re.sub(r"[\s_]+", "_", fold(name))
