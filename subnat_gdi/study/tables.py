"""How to read each table."""

from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.study.fields import Caseless, Encoding, Settings, Source, Texts, as_list, one_group

RowNumbers = Annotated[list[PositiveInt], BeforeValidator(as_list)]


class Extract(Settings):
    column: str
    pattern: Annotated[str, AfterValidator(one_group)]


class Table(Settings):
    path: Source
    sheet: str | None = None
    sheets: Texts = []
    encoding: Encoding | None = None
    separator: Annotated[str, Field(min_length=1, max_length=1)] | None = None
    decimal: Literal[".", ","] | None = None
    header_rows: RowNumbers = []
    last_row: PositiveInt | None = None
    skip_rows: RowNumbers = []

    blocks: str | None = None
    places_across: NonNegativeInt | None = None
    groups_across: dict[str, Texts] = {}
    unpack: Texts = []

    unit: str | None = None
    name: str | None = None
    parents: Texts = []
    sections: dict[str, Texts] = {}
    nested: bool | None = None
    level: str | None = None
    year: str | None = None
    period: str | None = None
    in_year: str | None = None
    groups: Texts = []
    national: str | None = None
    totals: Texts = []
    find_totals: bool = True

    sex: str | None = None
    female: Texts = []
    male: Texts = []
    in_sex: Annotated[Literal["female", "male", "total"] | None, Caseless] = None
    indicator: Texts = []
    flags: str | None = None
    ignore: Texts = []
    columns: dict[str, str] = {}

    extract: dict[str, Extract] = {}
    fill_down: Texts = []
    keep: dict[str, Texts] = {}
    drop: dict[str, Texts] = {}
    rename: dict[str, str] = {}
    brackets: Annotated[Literal["se", "moe", "n", "ignore"] | None, Caseless] = None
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
            raise InputError(Message("layout.builds_and_by"))
        if bool(self.female) != bool(self.male):
            raise InputError(Message("layout.female_and_male"))
        return self
