"""A study, and what each step shows of it. Tasks make it; the pages only put it into words."""

from dataclasses import dataclass, field
from typing import Any

from subnat_gdi.messages import Language, Message, Remedy, Words


@dataclass(frozen=True)
class Column:
    letter: str
    role: str
    is_marked: bool
    choices: tuple[Remedy, ...]


@dataclass(frozen=True)
class Row:
    number: int
    role: str
    cells: tuple[str, ...]
    is_marked: bool
    choices: tuple[Remedy, ...]


@dataclass(frozen=True)
class Window:
    """The part of a sheet on view: its first row and column, counted from 0, and the whole sheet's size."""

    row: int = 0
    column: int = 0
    rows: int = 0
    columns: int = 0


@dataclass(frozen=True)
class SheetView:
    label: str
    summary: Words = ""
    problems: tuple[Words, ...] = ()
    other_sheets: tuple[Remedy, ...] = ()
    sheet: str | None = None
    columns: tuple[Column, ...] = ()
    rows: tuple[Row, ...] = ()
    window: Window = Window()

    @property
    def is_unreadable(self) -> bool:
        """It has no cells to show, and no answer would give it any."""
        return not self.rows and not any(isinstance(one, Message) and one.remedies for one in self.problems)


# Left, top, width and height.
Box = tuple[int, int, int, int]


@dataclass(frozen=True)
class Drawing:
    """`paths` has one for each of the first polygons."""

    frame: Box = (0, 0, 0, 0)
    paths: tuple[str, ...] = ()
    insets: tuple[Box, ...] = ()


@dataclass(frozen=True)
class Polygon:
    """`alias` holds its cells in the alias file, if no place has it."""

    number: int
    label: Words
    alias: dict[str, str] | None = None


@dataclass(frozen=True)
class Unjoined:
    """A place with no polygon. `suggestion` is a position among the suggestions."""

    label: Words
    alias: dict[str, str]
    note: Words = ""
    suggestion: int | None = None


@dataclass(frozen=True)
class Splits:
    """Places that seem to have been split, merged or renamed between years, and the crosswalk for them."""

    links: tuple[dict[str, str], ...]
    tables: tuple[int, ...]


@dataclass(frozen=True)
class PlacesView:
    summary: Words = ""
    problems: tuple[Words, ...] = ()
    offers: tuple[Remedy, ...] = ()
    drawing: Drawing = Drawing()
    polygons: tuple[Polygon, ...] = ()
    unjoined: tuple[Unjoined, ...] = ()
    # Rows for the alias file.
    suggestions: tuple[dict[str, str], ...] = ()
    splits: Splits | None = None

    @property
    def other_suggestions(self) -> list[int]:
        """Those for a larger place, or between two tables."""
        for_units = {place.suggestion for place in self.unjoined}
        return [number for number in range(len(self.suggestions)) if number not in for_units]


@dataclass(frozen=True)
class Indicator:
    name: str
    label: Words
    is_chosen: bool
    lower_is_better: bool


@dataclass(frozen=True)
class MeasuresView:
    indicators: tuple[Indicator, ...] = ()
    # The remedies of each are the ways to fill it.
    gdi_inputs: tuple[Message, ...] = ()
    has_gdi: bool = False
    # What places can be ranked by, with each one's label.
    rankings: dict[str, Words] = field(default_factory=dict)


@dataclass(frozen=True)
class State:
    """
    settings  the study, as in its file, with paths that start at the workspace's folder
    drafted   the settings that were guessed from the tables; None for a study that came ready made
    problems  what stops it, other than those shown with a sheet or the map
    results   the files written for these very settings
    """

    settings: dict[str, Any]
    drafted: dict[str, Any] | None = field(default_factory=dict)
    files: tuple[str, ...] = ()
    sheets: tuple[SheetView, ...] = ()
    places: PlacesView = PlacesView()
    measures: MeasuresView = field(default_factory=MeasuresView)
    problems: tuple[Words, ...] = ()
    warnings: tuple[Words, ...] = ()
    results: tuple[str, ...] = ()
    further_outputs: tuple[Remedy, ...] = ()

    @property
    def has_tables(self) -> bool:
        return bool(self.settings.get("table"))

    @property
    def is_read(self) -> bool:
        return self.has_tables and not any(sheet.problems for sheet in self.sheets)

    @property
    def can_run(self) -> bool:
        return self.is_read and not self.problems and not self.places.problems

    @property
    def language(self) -> Language:
        return Language(self.settings.get("language", "en"))

    def table_of(self, words: Words) -> int:
        """The position of the table that a message is about."""
        source = words.at.source if isinstance(words, Message) and words.at else None
        return next((number for number, sheet in enumerate(self.sheets) if sheet.label == source), 0)

    def setting(self, *path: str) -> Any:
        """The value at a path, or None if the study does not set it."""
        value: Any = self.settings
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return value
