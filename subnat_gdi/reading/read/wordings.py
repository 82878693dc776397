"""All that a table says of each of its indicators."""

import re
from dataclasses import replace

from subnat_gdi.concepts.wording import Wording
from subnat_gdi.reading.cells.captions import title_lines
from subnat_gdi.reading.cells.labels import in_each_language, is_age, without_code
from subnat_gdi.reading.observations import POPULATION
from subnat_gdi.reading.read.across import split_period
from subnat_gdi.reading.read.figures import Use
from subnat_gdi.reading.recipe import HEADING, SHEET, Recipe
from subnat_gdi.reading.sheet import Sheet
from subnat_gdi.text.names import words
from subnat_gdi.text.vocabulary import mentions, without

_KINDS_OF_RATE = frozenset({"crude", "adjusted", "standardised", "standardized", "specific"})


def titles_of(sheet: Sheet, recipe: Recipe) -> list[str]:
    """Where each sheet has its own indicator, only the lines that they share speak for all."""
    # The first block's heading stands among the titles, and speaks only for that block.
    blocks = set(sheet.factors(HEADING)[1]) if recipe.blocks and HEADING in sheet.labels else set()
    lines = [
        title_lines([row for row in part.titles if row[-1] not in blocks], part.grid.title)
        for part in sheet.parts
    ]
    if any(own != lines[0] for own in lines) and recipe.year:
        lines[0] = [line if line in lines[-1] else _undated(line) for line in lines[0]]
    if len(lines) > 1 and any(name.startswith(SHEET) for name in recipe.indicator):
        return [line for line in lines[0] if all(line in own for own in lines)]
    return lines[0]


def _undated(line: str) -> str:
    """
    >>> _undated("Roll by age - 1 July 1996")
    'Roll by age'
    """
    return split_period(line)[1] or line


def wordings_of(sheet: Sheet, uses: list[Use], recipe: Recipe) -> dict[str, Wording]:
    own_name = [sheet.parts[0].grid.sheet or ""] if len(sheet.parts) == 1 else []
    lines = titles_of(sheet, recipe) or [name for name in own_name if " " in name and not name[-1].isdigit()]
    titles, units = tuple(lines), sheet.named(recipe.measured_in)
    wordings, ages = {}, _only_age_group(sheet)
    for use in sorted(uses, key=lambda use: use.role.field != "value"):
        if (name := use.role.indicator) not in wordings:
            others = dict.fromkeys([*recipe.also_called.get(name, ()), *in_each_language(name)])
            unit = without_code(sheet.cells[units].iloc[use.rows[0]]) if units else ""
            also_called = tuple(x for x in others if x != name)
            wordings[name] = Wording(name, also_called, unit, titles, sheet.label, ages)
    # Beside "Deaths", a heading such as "Crude rate" has no subject of its own.
    subjects = [name for name in wordings if name != POPULATION and not _only_says_rate(name)]
    if len(subjects) == 1 and not titles:
        wordings |= {
            x: replace(own, titles=(subjects[0],)) for x, own in wordings.items() if _only_says_rate(x)
        }
    return wordings


def _only_age_group(sheet: Sheet) -> str:
    """A label in words is preferred to a code, such as Y15-64, beside it."""
    columns = (sheet.factors(name)[1] for name in sheet.labels if mentions(name, "age"))
    labels = [without_code(texts[0]) for texts in columns if len(texts) == 1]
    return next((label for label in labels if is_age(label) and not re.match(r"Y[_\d]", label)), "")


def _only_says_rate(name: str) -> bool:
    return mentions(name, "rate") and _KINDS_OF_RATE.issuperset(words(without(name, "rate", "age")))
