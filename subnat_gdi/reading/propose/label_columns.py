"""Which columns label the rows, and which only describe the figures on their left."""

import re
from collections.abc import Iterator
from itertools import pairwise

import pandas as pd

from subnat_gdi.messages import Message
from subnat_gdi.reading.cells.flags import LETTERS_AFTER_NUMBER
from subnat_gdi.reading.cells.headings import joined
from subnat_gdi.reading.cells.labels import names_a_sex, sex_codes
from subnat_gdi.reading.cells.numbers import RANGE, has_value, is_figure, read_cell
from subnat_gdi.reading.cells.periods import is_period
from subnat_gdi.reading.cells.sides import sides_by_heading
from subnat_gdi.reading.decision import Decision, likely, proved
from subnat_gdi.reading.propose.profile import SAMPLE, are_dated, spread
from subnat_gdi.reading.propose.view import TableView
from subnat_gdi.reading.sheet import Sheet
from subnat_gdi.text.names import fold, slug, words
from subnat_gdi.text.vocabulary import means, mentions

MULTIPLIER = re.compile(r"unit_mult(?:iplier)?(?:_|$)")
_KEY_CONCEPTS = ("code", "place", "age", "sex", "year", "period", "quarter")
_FIGURE_CONCEPTS = ("population", "count", "rate", "percent", "average", "value", "total")
# "Area" is a word for a place, but not beside one of these units.
_LAND_AREA = re.compile(r"(?<![a-z])(?:(?:sq)?kms?|sq|hectares?|acres)(?![a-z])")
_MARK = re.compile(r"\(?[a-z](?:, ?[a-z])*[)/]?|[bcdefprsuz]{2,4}|[*†‡]{1,3}")
_INTERVAL_WORDS = frozenset({"95", "ci", "ic", "ui", "ki", "ci95", "ic95", "confidence"})
_FEWEST_COUNTED = 12


def propose_label_columns(view: TableView) -> Iterator[Decision]:
    """Any column that has a role labels the rows. So do those of text, and of codes, years or ages."""
    sheet, recipe = view.steps.region(view.recipe), view.recipe
    sources = [*recipe.unpack, *recipe.fill_down, recipe.blocks, *(x.column for x in recipe.extract.values())]
    named = [*recipe.label_columns, *recipe.key_columns, *sources, recipe.flags, recipe.multiplier]
    labels = set(map(sheet.find, named))
    if view.is_open("label_columns"):
        figures = {*figure_columns(sheet), *map(sheet.find, recipe.beside)}
        # Text under the heading of a sex is a fault in the figures, unless other pairs have numbers.
        paired = sides_by_heading(sheet.columns, view.vocabulary, sheet.label)
        with_numbers = {stem for name, (_, stem) in paired.items() if name in figures}
        figures |= {name for name, (_, stem) in paired.items() if stem in with_numbers or not with_numbers}
        labels |= set(sheet.columns) - figures
    yield proved(None, label_columns=[x for x in sheet.columns if x in labels and x not in sheet.labels])


def figure_columns(sheet: Sheet) -> list[str]:
    """The columns that hold mostly numbers, or marks that stand for them, and are not plainly keys."""

    def work() -> list[str]:
        numeric = _numeric(sheet)
        return [name for name in numeric if not _is_numeric_key(sheet, name)] or numeric[-1:]

    return sheet.once("figure columns", "", work)


def _numeric(sheet: Sheet) -> list[str]:
    cells, names = sheet.cells, [name for name in sheet.columns if name not in sheet.labels]
    rows = spread(pd.RangeIndex(len(cells)), SAMPLE if len(names) < 50 else 40)
    sample = [row for row in cells[names].take(rows).to_numpy().tolist() if len(set(row) - {""}) > 1]
    with_numbers = [row for row in sample if any(map(is_figure, row[1:]))] or sample
    found = []
    for position, name in enumerate(names):
        texts = [row[position] for row in with_numbers if row[position]]
        texts = texts or spread(cells[name][cells[name] != ""], 20)
        figures = list(filter(is_figure, texts))
        # N, S and X are marks beside numbers, but labels by themselves.
        if 2 * len(figures) >= len(texts) and not all(map(str.isalpha, figures)):
            found.append(name)
    return found


def _is_numeric_key(sheet: Sheet, name: str) -> bool:
    """A column of numbers is a key if:

    1. its heading gives the codes of the sexes, or calls it a multiplier;
    2. it holds periods;
    3. it holds whole numbers with no heading of their own, or leading zeros, or that count the rows;
    4. its short heading names a code, place, age or time. The size of an "area" varies in length.
    """
    if names_a_sex(name, letters=True):
        return bool(sex_codes(name))
    if MULTIPLIER.match(slug(name)) or sheet.parts[0].grid.roles.get(name, "value") != "value":
        return True
    column = sheet.cells[name]
    sample = [text for text in spread(column, 60) if text]
    sample = list(filter(is_figure, sample if len(sample) > 10 else spread(column[column != ""], 60)))
    if not sample:
        return False
    if 2 * sum(text.isdecimal() for text in sample) < len(sample):
        return means(name, "code", "year") or all(map(is_period, sample))
    is_padded = any(len(text) > 1 and text.isdecimal() and text[0] == "0" for text in sample)
    is_under_a_stub = name == f"{sheet.columns[0]} #2" and not any(map(has_value, sheet.cells.iloc[:20, 0]))
    if not any(sheet.headings.get(name, name)):
        # Past the last heading, numbers are someone's workings, and no codes.
        is_headed = [any(sheet.headings.get(x, x)) for x in sheet.columns]
        return any(is_headed[sheet.columns.index(name) :]) or sum(is_headed) < 2
    if is_padded or is_under_a_stub:
        return True
    is_size = _LAND_AREA.search(fold(name)) or (slug(name) == "area" and len(set(map(len, sample))) > 1)
    if is_period(name) or mentions(name, *_FIGURE_CONCEPTS) or is_size:
        return False
    top = column[:SAMPLE].tolist()
    counts_the_rows = len(top) >= _FEWEST_COUNTED and top == list(map(str, range(1, len(top) + 1)))
    if counts_the_rows or (are_dated(sample) and 2 * column.nunique() <= len(column)):
        return True
    is_short = len(name.replace("_", " ").split()) <= 3
    return slug(name) in ("unit", "parent") or (is_short and mentions(name, *_KEY_CONCEPTS))


def propose_beside(view: TableView) -> Iterator[Decision]:
    """Columns of flags, footnote letters, intervals or errors that do not name the figures they are of."""
    sheet, recipe = view.steps.region(view.recipe), view.recipe
    if not view.is_open("beside") or recipe.columns:
        return
    own = [name for name in sheet.columns if name in sheet.headings]
    found = {right: kind for left, right in pairwise(own) if (kind := _kind_beside(sheet, left, right))}
    found = {name: kind for name, kind in found.items() if name != sheet.find(recipe.flags)}
    marks = {mark for name in found if found[name] == "flag" for mark in sheet.factors(name)[1]}
    # One letter that is no publisher's flag shows that they all point to footnotes.
    letters = filter(_MARK.fullmatch, filter(str.isalpha, marks))
    if not all(re.fullmatch(LETTERS_AFTER_NUMBER, f" {mark}") for mark in letters):
        found |= {name: "footnote" for name in found if found[name] == "flag"}
    if found:
        yield likely(Message("reading.beside", at=view.at(), columns=found), beside=found)


def _kind_beside(sheet: Sheet, left: str, right: str) -> str | None:
    heading = joined(sheet.headings[right])
    is_repeated = sum(joined(lines) == heading for lines in sheet.headings.values()) > 1
    # A heading that recurs says nothing of which figures it is of, whatever stands over it.
    own_words = re.sub(r" ?\d$", "", sheet.headings[right][-1]) if is_repeated else heading
    if (names_a_sex(left) or is_repeated) and means(own_words, "standard_error", "margin"):
        return "se" if means(own_words, "standard_error") else "moe"
    if not _INTERVAL_WORDS.isdisjoint(words(right)) and {"90", "99"}.isdisjoint(words(right)):
        pairs = zip(spread(sheet.cells[left]), spread(sheet.cells[right]), strict=True)
        verdicts = [_lies_in(figure, limits) for figure, limits in pairs if re.search(r"\d", limits)]
        return "interval" if sum(verdicts) > 0.7 * len(verdicts) else None
    lines = zip(sheet.headings[left], sheet.headings[right], strict=False)
    own = [line for beside, line in lines if line and line != beside]
    if own and not (len(sheet.headings[right]) > 1 and all(map(_MARK.fullmatch, own))):
        return None
    # A title or a note may be merged across both columns.
    marks = sheet.cells[right].mask(sheet.cells[right] == sheet.cells[left], "").unique().tolist()
    # Letters in every row are labels, such as f and m.
    if "" not in marks or not all(map(_MARK.fullmatch, filter(None, marks))):
        return None
    figures = list(filter(None, spread(sheet.cells[left])))
    return (
        "flag" if any(map(has_value, figures)) and 2 * sum(map(is_figure, figures)) > len(figures) else None
    )


def _lies_in(figure: str, limits: str) -> bool:
    found = re.match(RANGE, limits)
    return bool(found and read_cell(found[1]).value <= read_cell(figure).value <= read_cell(found[2]).value)
