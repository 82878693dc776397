"""How to read each table."""

from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from subnat_gdi.study.fields import Caseless, Encoding, Settings, Source, Texts, as_list, one_group


class Extract(Settings):
    column: str
    pattern: Annotated[str, AfterValidator(one_group)]


class Table(Settings):
    path: Source
    sheet: str | None = None
    encoding: Encoding | None = None
    separator: Annotated[str, Field(min_length=1, max_length=1)] | None = None
    decimal: Literal[".", ","] | None = None
    header_rows: Annotated[list[PositiveInt], BeforeValidator(as_list)] = []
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
