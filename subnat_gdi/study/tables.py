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


Side = Literal["female", "male", "total"]
FigureField = Literal[
    "value", "count", "population", "n", "records", "clusters", "se", "moe", "lower", "upper", "half", "gpi",
    "unused",
]  # fmt: skip


class Extract(Settings):
    column: str
    pattern: Annotated[str, AfterValidator(one_group)]


class Role(Settings):
    """What some figures are. The labels of a figure's row and of its column each say a part."""

    indicator: str = ""
    sex: Annotated[Side | None, Caseless] = None
    field: Annotated[FigureField, Caseless] = "value"
    # The level, in percent, of confidence limits.
    confidence: Literal[90, 95] = 95


class ColumnRole(Role):
    """The role of a column, or of columns joined by + and -."""

    column: str
    # True for what a place has once, such as a cost, whatever sex or indicator its row is of.
    of_place: bool = False


class SheetRegion(Settings):
    """Where one of several sheets differs from the first. `same_as` gives its headings the first's names."""

    header_rows: RowNumbers | None = None
    further_headers: RowNumbers | None = None
    first_row: PositiveInt | None = None
    last_row: PositiveInt | None = None
    same_as: dict[str, str] = {}


class TableKeys(Settings):
    """The keys that say how a file's cells are read. A study states any of them, and a recipe all."""

    detect: bool = True
    sheet: str | None = None
    sheets: Texts = []
    encoding: Encoding | None = None
    separator: Annotated[str, Field(min_length=1, max_length=1)] | None = None
    decimal: Literal[".", ","] | None = None
    header_rows: RowNumbers = []
    code_row: PositiveInt | None = None
    further_headers: RowNumbers = []
    first_row: PositiveInt | None = None
    last_row: PositiveInt | None = None
    first_column: PositiveInt | None = None
    last_column: PositiveInt | None = None
    side_by_side: PositiveInt = 1
    by_sheet: dict[str, SheetRegion] = {}
    label_columns: Texts = []
    beside: dict[str, Literal["flag", "footnote", "interval", "se", "moe"]] = {}
    skip_rows: RowNumbers = []
    hidden: Annotated[Literal["read", "skip"] | None, Caseless] = None

    blocks: str | None = None
    block_rows: Texts = []
    years_across: bool = False
    places_across: NonNegativeInt | None = None
    groups_across: dict[str, Texts] = {}
    unpack: Texts = []

    unit: str | None = None
    name: str | None = None
    parents: Texts = []
    sections: dict[str, Texts] = {}
    members: Annotated[Literal["below", "above", "code"], Caseless] = "below"
    parent_of: dict[str, str] = {}
    nested: bool | None = None
    year: str | None = None
    period: str | None = None
    in_year: str | None = None
    dates: Annotated[Literal["day_first", "month_first"] | None, Caseless] = None
    groups: Texts = []
    national: str | None = None
    totals: Texts = []
    everyone: dict[str, Texts] = {}
    places: Texts = []
    not_places: Texts = []
    find_totals: bool = True

    sex: str | None = None
    female: Texts = []
    male: Texts = []
    both: Texts = []
    in_sex: Annotated[Side | None, Caseless] = None
    indicator: Texts = []
    in_indicator: str | None = None
    measures: list[ColumnRole] = []
    series: dict[str, Role] = {}
    also_called: dict[str, Texts] = {}
    measured_in: str | None = None
    multiplier: str | None = None
    flags: str | None = None
    ignore: Texts = []
    columns: dict[str, str] = {}

    extract: dict[str, Extract] = {}
    fill_down: Texts = []
    keep: dict[str, Texts] = {}
    drop: dict[str, Texts] = {}
    rename: dict[str, str] = {}
    brackets: Annotated[Literal["se", "moe", "n", "limits", "ignore"] | None, Caseless] = None
    missing: Texts = []
    zero: Texts = []
    negative: Annotated[Literal["refuse", "caution", "missing"], Caseless] = "refuse"
    by: str | None = None
    accept: Texts = []


class Table(TableKeys):
    path: Source
    level: str | None = None
    crosswalk: Source | None = None

    builds: Annotated[Literal["life_expectancy", "expected_schooling", "mean_schooling"] | None, Caseless] = (
        None
    )
    durations: dict[str, NonNegativeFloat] = {}
    years_of_deaths: PositiveFloat = 1

    @model_validator(mode="after")
    def _settings_that_go_together(self) -> Self:
        if bool(self.builds) != bool(self.by):
            raise InputError(Message("layout.builds_and_by"))
        if bool(self.female) != bool(self.male):
            raise InputError(Message("layout.female_and_male"))
        return self
