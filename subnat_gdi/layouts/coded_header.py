"""A header of codes over a row of labels, as the US Census Bureau's downloads have."""

from subnat_gdi.layouts.choices import Choices
from subnat_gdi.layouts.labels import names_a_sex
from subnat_gdi.messages import Location, Message
from subnat_gdi.sources.grid import Grid


def detect_coded_header(grid: Grid, choices: Choices) -> None:
    """Read by the labels, which name the sexes, unless the study names any column by its code."""
    if grid.has_names or len(grid.cells) < 3 or not choices.is_open("header_rows", "columns", "sex"):
        return
    codes, labels = grid.cells[:2].to_numpy().tolist()
    pairs = [(code, label) for code, label in zip(codes, labels, strict=True) if code or label]
    if not all(code and label and " " not in code for code, label in pairs):
        return
    table = choices.table
    named = {name.casefold() for name in (table.unit, table.name, table.year, *table.parents) if name}
    if any(names_a_sex(code) or code.casefold() in named for code, _ in pairs):
        return
    if sum(" " in label and names_a_sex(label) for label in labels) > 1:
        choices.choose(Message("header.codes_over_labels", at=Location(grid.label)), header_rows=[2])
