"""Tables that count everyone, and then only the women among them."""

from itertools import pairwise

from subnat_gdi.layouts.columns import Columns, spread
from subnat_gdi.layouts.numbers import read_cell
from subnat_gdi.messages import Message, Remedy
from subnat_gdi.text.vocabulary import mentions


def men_as_the_rest(columns: Columns) -> list[Remedy]:
    """An offer to take the women from the column before theirs. Only counts can be taken from each other."""
    pairs = [pair for pair in pairwise(columns.measures) if _counts_women_among(columns, *pair)]
    if not pairs:
        return []
    mapped: dict[str, str] = {}
    for total, female in pairs:
        mapped |= {f"{total}_female": female, f"{total}_male": f"`{total}` - `{female}`"}
    label = Message("layout.men_are_the_rest", total=pairs[0][0], female=pairs[0][1])
    return [Remedy(label, {("table", "columns", name): text for name, text in mapped.items()})]


def _counts_women_among(columns: Columns, total: str, part: str) -> bool:
    if not mentions(part, "female") or mentions(total, "female", "male") or "`" in total + part:
        return False
    if any(mentions(name, "rate", "percent", "average") for name in (total, part)):
        return False
    wholes, parts = (list(map(read_cell, spread(columns.cells[name]))) for name in (total, part))
    # 1.234 may be a count too.
    has_decimals = any(cell.decimals and not cell.unsure for cell in wholes + parts)
    exceeds = any(
        own.value > whole.value and not whole.unsure for whole, own in zip(wholes, parts, strict=True)
    )
    return not has_decimals and not exceeds
