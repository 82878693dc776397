"""The order of the decisions. Each may rest on those before it, and on none after."""

from collections.abc import Callable, Iterator

from subnat_gdi.reading.decision import Decision
from subnat_gdi.reading.propose import (
    across,
    keys,
    label_columns,
    leftovers,
    measures,
    names,
    nation,
    numbers,
    parent_columns,
    parents,
    place_cells,
    places,
    region,
    row_labels,
    sexes,
    survey_rows,
    text,
    totals,
    zeros,
)
from subnat_gdi.reading.propose.view import TableView

Proposal = Callable[[TableView], Iterator[Decision]]

OF_THE_REGION: tuple[Proposal, ...] = (
    text.propose_encoding,
    sexes.propose_compared_groups,
    region.propose_header,
    region.propose_hidden_cells,
    region.propose_halves,
)
OF_ITS_CELLS: tuple[Proposal, ...] = (
    # Where the labels stand.
    label_columns.propose_beside,
    label_columns.propose_label_columns,
    row_labels.propose_unpacking,
    row_labels.propose_fill_down,
    row_labels.propose_blocks,
    across.propose_places_across,
    survey_rows.propose_survey_rows,
    # What the labels are of.
    sexes.propose_sexes,
    sexes.propose_labels_of_sexes,
    keys.propose_time,
    places.propose_unit,
    places.propose_name,
    parent_columns.propose_parent_columns,
    place_cells.propose_place_cells,
    keys.propose_other_keys,
    keys.propose_attributes,
    names.propose_series,
    across.propose_years_across,
    across.propose_groups_across,
    parents.propose_section_lines,
    # What the figures are.
    measures.propose_measures,
    names.propose_names,
    numbers.propose_brackets,
    numbers.propose_decimal,
    numbers.propose_signed,
    zeros.propose_zeros,
    keys.propose_date_order,
    # Which rows are totals, parents, or no places.
    totals.propose_everyone,
    leftovers.propose_statistics,
    totals.propose_totals,
    nation.propose_nation_among_totals,
    leftovers.propose_further_totals,
    nation.propose_nation,
    leftovers.propose_headings_alone,
    leftovers.propose_parts_of_the_nation,
    leftovers.propose_other_kinds,
    parents.propose_parents,
    nation.propose_nation,
    leftovers.propose_surplus,
    leftovers.propose_rows_below_the_nation,
    leftovers.propose_remainders,
    totals.propose_uncoded_places,
    parent_columns.propose_sole_parent,
)
