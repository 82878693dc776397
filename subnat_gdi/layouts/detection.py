"""The one guesser. Each step looks at the table as the steps before it left it, and fills in settings."""

from functools import reduce
from math import prod
from typing import Any

from subnat_gdi.errors import InputError
from subnat_gdi.layouts import across, blocks, edits
from subnat_gdi.layouts.choices import Choices
from subnat_gdi.layouts.coded_header import detect_coded_header
from subnat_gdi.layouts.columns import Columns
from subnat_gdi.layouts.keys import detect_keys, key_columns, take_usual_names
from subnat_gdi.layouts.layout import Layout
from subnat_gdi.layouts.mark_columns import with_marks_in_their_cells
from subnat_gdi.layouts.measures import detect_other_columns, find_series, without_signed_figures
from subnat_gdi.layouts.mixed_rows import detect_mixed_rows
from subnat_gdi.layouts.observing import level_columns, observe
from subnat_gdi.layouts.paired_cells import split_paired_cells
from subnat_gdi.layouts.place_cells import detect_place_cells
from subnat_gdi.layouts.placing import place_entries
from subnat_gdi.layouts.rows import without_notes, without_undated
from subnat_gdi.layouts.sections import detect_sections, with_sections
from subnat_gdi.layouts.series import Series, sides_by_heading
from subnat_gdi.layouts.sex_column import detect_sexes, no_sexes
from subnat_gdi.layouts.sexed_names import split_off_sex
from subnat_gdi.layouts.sheet import Sheet, header_of, keep_rows, name_columns
from subnat_gdi.layouts.suggestions import suggest_settings
from subnat_gdi.layouts.trailing_precision import with_trailing_precision
from subnat_gdi.layouts.unknown_totals import warn_of_unknown_totals
from subnat_gdi.layouts.workbook import detect_sheets, stack_sheets
from subnat_gdi.messages import Message
from subnat_gdi.sources.grid import Grid
from subnat_gdi.sources.limits import enforce
from subnat_gdi.study import Study, Table


def detect(grids: list[Grid], table: Table, study: Study) -> Layout:
    """Work out how a file is laid out. What cannot be worked out becomes a question, and is not raised.

    Parameters
    ----------
    grids
        The file's sheets.
    table
        Its settings. Whatever they state is taken as it stands.
    study
        The study that the table belongs to.
    """
    choices, layout = Choices(table, study), Layout(table, grids)
    try:
        _Detection(layout, choices).run()
    except InputError as error:
        layout.questions = list(error.messages)
    layout.settings, layout.chosen = table.model_copy(update=choices.made), choices.made
    layout.unit_is_given = choices.unit_is_given
    layout.reasons, layout.warnings = choices.notes.remarks, choices.notes.warnings
    return layout


class _Detection:
    def __init__(self, layout: Layout, choices: Choices) -> None:
        self._layout, self._choices, self._notes = layout, choices, choices.notes
        self._columns: Columns

    @property
    def _table(self) -> Table:
        return self._choices.table

    @property
    def _sheet(self) -> Sheet:
        return self._columns.sheet

    def _go_on_with(self, sheet: Sheet) -> None:
        if sheet is not self._layout.sheet:
            self._layout.sheet, self._columns = sheet, Columns(sheet)

    def run(self) -> None:
        layout, choices = self._layout, self._choices
        layout.grids = detect_sheets(layout.grids, choices)
        self._reshape([self._named(grid) for grid in layout.grids])
        self._go_on_with(edits.extract(self._sheet, self._table.extract))
        detect_mixed_rows(self._columns, choices)
        self._go_on_with(keep_rows(self._sheet, self._table.keep, self._table.drop, self._notes))
        self._find_keys()
        self._go_on_with(self._with_a_column_for_each_key())
        sheet, layout.series = split_paired_cells(self._sheet, self._series(), choices)
        self._go_on_with(sheet)
        layout.listed, layout.entry = observe(self._sheet, self._table, layout.series, self._notes)
        layout.placing = place_entries(layout.listed, layout.entry, self._sheet, choices)
        warn_of_unknown_totals(layout.listed, layout.placing, choices)
        layout.suggested = suggest_settings(layout.listed, self._sheet)

    def _named(self, grid: Grid) -> Sheet:
        grid.tell(self._notes)
        detect_coded_header(grid, self._choices)
        header = header_of(grid, self._table)
        sheet = name_columns(grid, header, self._table, self._notes)
        if not self._table.columns and not self._table.flags:
            sheet = with_trailing_precision(with_marks_in_their_cells(sheet))
        if header.rows:
            self._notes.remark(
                Message("layout.header", at=sheet.at(), rows=header.rows, count=len(header.rows))
            )
        if header.rows and (further := range(header.rows[-1] + 1, header.start)):
            self._notes.remark(
                Message("layout.further_header", at=sheet.at(), rows=further, count=len(further))
            )
        return sheet

    def _reshape(self, sheets: list[Sheet]) -> None:
        """Each kind of layout is looked for on the first sheet, and then undone on all."""
        steps = (
            (edits.detect_packed_keys, self._unpacked),
            (edits.detect_fill_down, self._filled),
            (blocks.detect_blocks, self._out_of_blocks),
            (across.detect_places_across, self._with_places_down),
        )
        for look, undo in steps:
            self._go_on_with(sheets[0])
            look(self._columns, self._choices)
            sheets = list(map(undo, sheets))
        self._go_on_with(stack_sheets(sheets, self._choices.vocabulary))

    def _unpacked(self, sheet: Sheet) -> Sheet:
        return reduce(edits.unpack, self._table.unpack, sheet)

    def _filled(self, sheet: Sheet) -> Sheet:
        return edits.fill_down(sheet, self._table.fill_down)

    def _out_of_blocks(self, sheet: Sheet) -> Sheet:
        column = sheet.named(self._table.blocks)
        return blocks.in_blocks(sheet, column, self._choices.vocabulary) if column else sheet

    def _with_places_down(self, sheet: Sheet) -> Sheet:
        row = self._table.places_across
        return across.places_down(sheet, row, self._choices.vocabulary) if row else sheet

    def _find_keys(self) -> None:
        choices = self._choices
        take_usual_names(self._columns, choices)
        detect_sexes(self._columns, choices)
        table, sheet = self._table, self._sheet
        is_sexed = table.sex or table.in_sex or table.indicator or table.columns or choices.unit_is_given
        if not is_sexed and not sides_by_heading(sheet.columns, choices.vocabulary, sheet.label):
            raise no_sexes(self._columns)
        detect_keys(self._columns, choices)
        detect_other_columns(self._columns, choices)
        across.detect_groups_across(self._columns, choices)
        detect_sections(self._columns, choices)
        if not self._table.sections:
            detect_place_cells(self._columns, choices)
        if "extract" in choices.made:
            self._go_on_with(edits.extract(self._sheet, self._table.extract))

    def _with_a_column_for_each_key(self) -> Sheet:
        """Set notes aside, and move the parents, sexes, years and groups that other cells hold to columns."""
        sheet, table, notes, vocabulary = self._sheet, self._table, self._notes, self._choices.vocabulary
        levels, name = level_columns(sheet, table), sheet.named(table.name)
        keys = [sheet.column(key) for key in key_columns(table)]
        if table.sections:
            sheet = with_sections(
                sheet, table, levels[-1], name, [k for k in keys if k not in (*levels, name)]
            )
        keys = list(dict.fromkeys([*levels, *keys]))
        sheet = without_notes(sheet, keys, levels, name, notes)
        made: dict[str, Any] = {}
        if table.indicator and not table.sex and not sides_by_heading(sheet.columns, vocabulary, sheet.label):
            sheet, made["sex"] = split_off_sex(sheet, sheet.column(table.indicator[-1]), vocabulary, notes)
        keys += filter(None, made.values())
        if table.year:
            sheet = without_undated(sheet, sheet.column(table.year), levels, notes)
        elif not table.in_year:
            year, is_long = (
                sheet.free_name(across.YEAR_COLUMN),
                bool(table.sex or table.in_sex or made.get("sex")),
            )
            sheet = across.years_down(sheet, keys, vocabulary, is_long)
            if year in sheet.cells:
                made["year"], keys = year, [*keys, year]
                notes.remark(Message("layout.years_across", at=sheet.at()))
        for column, groups in table.groups_across.items():
            sheet = across.groups_down(sheet, column, groups, keys)
            made["groups"], keys = [*made.get("groups", table.groups), column], [*keys, column]
        # These columns are made afresh each time, so they are no part of what a draft states.
        self._choices.table = table.model_copy(update=made)
        return sheet

    def _series(self) -> list[Series]:
        sheet, table = self._sheet, self._table
        if sheet.cells.empty:
            raise InputError(Message("layout.no_rows", file=sheet.label))
        keys = list(dict.fromkeys([*level_columns(sheet, table), *map(sheet.column, key_columns(table))]))
        sources = [part.column for part in table.extract.values()]
        spoken_for = [*table.keep, *table.drop, *sources, *table.ignore, *filter(None, [table.flags])]
        if table.indicator:
            sizes = (
                sheet.cells[sheet.column(name)].nunique() for name in (table.unit or "", *table.indicator[:1])
            )
            enforce(sheet.label, "estimates", prod(sizes))
        series = find_series(sheet, [*keys, *filter(None, map(sheet.find, spoken_for))], self._choices)
        if not series:
            raise no_sexes(self._columns)
        if not table.columns and table.negative == "refuse":
            series = without_signed_figures(sheet, series, self._notes)
        used = {column for one in series for _, column in one.terms}
        for column in used:
            sheet.refuse_if_repeated(column)
        self._notes.remark(Message("layout.told_apart", at=sheet.at(), count=len(sheet.cells), keys=keys))
        if unused := [column for column in sheet.columns if column not in {*used, *keys}]:
            self._notes.remark(Message("layout.unused", at=sheet.at(), columns=unused))
        return series
