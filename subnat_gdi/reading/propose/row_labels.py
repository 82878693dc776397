"""Labels that do not stand beside their rows: packed in one cell, written once, or heading a block."""

import re
from collections.abc import Iterator

import numpy as np

from subnat_gdi.messages import Message
from subnat_gdi.reading.cells.labels import is_total, names_a_sex, says
from subnat_gdi.reading.cells.periods import is_period
from subnat_gdi.reading.decision import Decision, likely, proved
from subnat_gdi.reading.propose.place_evidence import known_share
from subnat_gdi.reading.propose.profile import Profile, spread
from subnat_gdi.reading.propose.view import TableView
from subnat_gdi.reading.read.rows import bare_headings, packed_names
from subnat_gdi.reading.recipe import remedy
from subnat_gdi.reading.sheet import numbered
from subnat_gdi.text.vocabulary import means, mentions

# Eurostat's first column: the keys' names, then a backslash and what the other columns are.
_PACKED_HEADING = re.compile(r"(\w+(?:[,;]\w+)+)(?:\\\w+)?")
_FEWEST_ROWS, _MOST_BLOCKS = 4, 5000


def _unfiltered(view: TableView) -> Profile:
    return view.describe(Profile, view.steps.labelled_rows(view.recipe))


def propose_unpacking(view: TableView) -> Iterator[Decision]:
    profile = _unfiltered(view)
    cut = {profile.sheet.find(one.column) for one in view.recipe.extract.values()}
    for name in filter(_PACKED_HEADING.fullmatch, profile.sheet.labels) if view.is_open("unpack") else ():
        keys = packed_names(name)
        if name not in cut and (profile.labels(name).str.count("[,;]") == len(keys) - 1).all():
            yield proved(Message("layout.unpacked", at=view.at(), keys=keys), unpack=[name])


def propose_fill_down(view: TableView) -> Iterator[Decision]:
    """A column of keys that writes each label once, at the top of its rows."""
    profile = _unfiltered(view)
    if not view.is_open("fill_down") or profile.size < _FEWEST_ROWS or not profile.figures:
        return
    # Open SDG's files run from "Year" to "Value", and define a blank as a total.
    if (profile.sheet.columns[0], profile.sheet.columns[-1]) == ("Year", "Value") and not profile.has_blanks(
        "Year"
    ):
        return
    stubs = [
        name for name in profile.stubs if name in profile.at_the_left and not mentions(name, "note", "flag")
    ]
    if found := [name for name in stubs[:-1] if _is_written_once(profile, name, stubs)]:
        rival = remedy(Message("reading.blank_is_total"), fill_down=[])
        yield likely(Message("layout.filled_down", at=view.at(), columns=found), rival, fill_down=found)


def _is_written_once(profile: Profile, name: str, stubs: list[str]) -> bool:
    if not profile.sheet.has_blanks(name):
        return False
    cells, has_figures = profile.sheet.cells, profile.sheet.has_figures
    # A label may have a line to itself, but so may the headings of blocks.
    is_beside_figures = (cells[name][has_figures] != "").mean() > 0.05
    cells = cells[has_figures] if is_beside_figures else cells[: np.flatnonzero(has_figures)[-1] + 1]
    texts = cells[name]
    filled = (texts != "").to_numpy()
    # Only a total or two can stand above the first label.
    above = cells[stubs[-1]][: filled.argmax()]
    if filled.mean() > 0.7 or filled.argmax() > max(3, 0.1 * len(filled)) or (above == "").sum() > 1:
        return False
    # Between "Female" and "Male" on neighbouring rows, a blank is both sexes.
    if (filled[1:] & filled[:-1]).any() and profile.share(name, names_a_sex) == 1:
        return False
    repeats = (texts == texts.shift()).to_numpy() & filled
    return repeats.sum() <= 0.1 * filled.sum() and bool((cells[stubs[-1]][~filled] != "").mean() > 0.8)


def propose_blocks(view: TableView) -> Iterator[Decision]:
    """Blocks show themselves by listing the same labels again, or by a date on a line of its own."""
    recipe = view.recipe
    if not view.is_open("block_rows") or recipe.blocks == "" or (recipe.sections and not recipe.blocks):
        return
    profile = _unfiltered(view.reading_by(blocks=None))
    sheet, recurs = profile.sheet, _recurring(profile)
    labels_recur = recurs.mean() > 0.5
    if not profile.stubs or not (recurs.any() or recipe.blocks or _opens_with_period(profile)):
        return
    column = sheet.named(recipe.blocks) or _likeliest(profile)
    headings = bare_headings(sheet, column)
    members = _sexes_among_headings(profile, column) if recurs.any() else []
    if not members and not (labels_recur or recipe.blocks or _opens_with_period(profile)):
        return
    if not members and labels_recur and len({text for text in headings.values() if not is_period(text)}) < 2:
        members = _members_of_runs(profile, column, headings)
    if recipe.blocks:
        yield likely(None, block_rows=members)
    elif members or 0 < len(headings) <= _MOST_BLOCKS:
        arranged = _unfiltered(view.reading_by(blocks=column, block_rows=members))
        added = [name for name in arranged.stubs if name not in sheet.columns]
        if added and arranged.told_apart(*arranged.stubs) >= min(0.95 * arranged.size, arranged.size - 1):
            evidence = Message("layout.blocks", at=view.at(), headings=arranged.labels(added[-1])[:3])
            rival = remedy(Message("reading.no_blocks"), blocks="")
            yield likely(evidence, rival, blocks=column, block_rows=members)


def _likeliest(profile: Profile) -> str:
    """The column with the most labels. Of several in different languages, that with the best known names."""
    own = [name for name in profile.leading if name in profile.sheet.headings] or profile.stubs
    fullest = [name for name in own if profile.combinations(name) == max(map(profile.combinations, own))]
    if len(fullest) == 1:
        return fullest[0]
    return max(fullest, key=lambda x: (known_share(spread(profile.labels(x))), profile.share(x, str.isascii)))


def _recurring(profile: Profile, *more: np.ndarray) -> np.ndarray:
    """For each row with figures, whether another has the same labels."""
    # Among lines with no figures, a remark at the right of the figures must not hide that labels recur.
    has_lines = not profile.sheet.has_figures[: profile.size].all()
    stubs = [x for x in profile.stubs if not has_lines or x in profile.leading or says(x, "sex", "year")]
    if not more and any(profile.combinations(name) == profile.size for name in stubs):
        return np.zeros(profile.size, dtype=bool)
    shapes = profile.sheet.shapes[profile.sheet.has_figures]
    labels = numbered([shapes, *more, *(profile.factors(name)[0] for name in stubs)])
    return np.bincount(labels)[labels] > 1


def _opens_with_period(profile: Profile) -> bool:
    if profile.sheet.has_figures[0]:
        return False
    texts = set(profile.sheet.cells[list(profile.sheet.headings)].iloc[0]) - {""}
    return len(texts) == 1 and is_period(texts.pop())


def _members_of_runs(profile: Profile, column: str, periods: dict[int, str]) -> list[str]:
    """The labels that recur, if each run of them follows a label that occurs once: its heading."""
    block = np.searchsorted(sorted(periods), np.flatnonzero(profile.sheet.has_figures))
    once, texts = ~_recurring(profile, block), profile.texts(column)
    opens_run = once & np.append(~once[1:], False)
    strays = texts[once & ~opens_run]
    return (
        texts[~once].unique().tolist()
        if opens_run.sum() > 1 and (len(strays) <= 1 or all(map(is_total, strays)))
        else []
    )


def _sexes_among_headings(profile: Profile, column: str) -> list[str]:
    """The sexes, where they alone recur among other labels. Those others head them."""
    codes, labels = profile.factors(column)
    uses = np.bincount(codes)
    recurring = labels[uses == uses.max()].tolist()
    are_sexes = len(recurring) <= 4 and sum(means(label, "female", "male") for label in recurring) == 2
    return recurring if are_sexes and len(labels) > len(recurring) + 2 else []
