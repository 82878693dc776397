"""Which columns hold the larger places that the units lie in."""

from collections.abc import Iterator

from subnat_gdi.messages import Message
from subnat_gdi.places import gazetteer
from subnat_gdi.reading.cells.labels import is_total, says
from subnat_gdi.reading.cells.numbers import read_cell
from subnat_gdi.reading.decision import Decision, likely, proved
from subnat_gdi.reading.propose.dimensions import KeyColumn
from subnat_gdi.reading.propose.place_evidence import NAMED
from subnat_gdi.reading.propose.places import free_dimensions, twins_of
from subnat_gdi.reading.propose.profile import Profile
from subnat_gdi.reading.propose.totals import names_a_whole
from subnat_gdi.reading.propose.view import TableView
from subnat_gdi.reading.recipe import remedy
from subnat_gdi.text.names import slug, words
from subnat_gdi.text.vocabulary import mentions

_FEW_PLACES, _MOST_WORDS = 6, 5


def propose_parent_columns(view: TableView) -> Iterator[Decision]:
    """Each column of places that holds the one before, from the units outwards."""
    recipe, profile, sheet = view.recipe, view.profile, view.sheet
    if not view.is_open("parents") or not (column := sheet.find(recipe.unit)):
        return
    dimensions, taken = free_dimensions(view), set(map(sheet.find, recipe.key_columns))
    unit, named = KeyColumn(profile, (column,)), twins_of(view, column).label
    possible = [x for x in dimensions if taken.isdisjoint(x.names) and _holds(x, unit)]
    possible = [x for x in possible if not _describes_places(x, column)]
    gapped = [x for x in possible if _has_gaps(profile, x.label, named)]
    chain = [unit]
    # Districts may be numbered afresh in each state, so names are placed first.
    for other in sorted(possible, key=lambda one: (profile.holds_codes(one.label), -one.size)):
        at = sum(one.size <= other.size for one in chain[:-1])
        fits = _holds(other, chain[at]) and (not at or _holds(chain[at - 1], other))
        if fits and (other not in gapped or (view.is_open("fill_down") and _code_fills_gaps(other))):
            chain.insert(at, other)
    if gaps := [one.label for one in chain if one in gapped]:
        yield proved(Message("layout.filled_down", at=view.at(), columns=gaps), fill_down=gaps)
    # A parent of all the places adds a level only if another table is of that level.
    alone = [
        x.label
        for x in dimensions
        if x.size == 1 and column not in x.names and slug(x.label) in view.study.other_levels
    ]
    parents = [*alone[:1], *(one.label for one in chain[:-1])]
    if (usual := sheet.named(None, "parent")) and usual not in {*taken, *map(sheet.find, recipe.ignore)}:
        parents = [usual]
    if view.study.levels:
        parents = parents[max(0, len(parents) + len(recipe.sections) + 1 - view.study.levels) :]
    if parents:
        rival = remedy(Message("layout.not_parents"), parents=[])
        yield likely(Message("layout.key.parents", at=view.at(), columns=parents), rival, parents=parents)


def propose_sole_parent(view: TableView) -> Iterator[Decision]:
    """One state's districts are told from their namesakes elsewhere by a column that names the state."""
    recipe, profile, study = view.recipe, view.profile, view.study
    if not view.is_open("parents") or recipe.sections or study.levels or study.is_one_of_several:
        return
    taken = set(map(view.sheet.find, [*recipe.key_columns, *recipe.ignore, *recipe.keep]))
    for name in (x for x in profile.stubs if x not in taken and profile.combinations(x) == 1):
        (label,) = profile.labels(name)
        is_place = says(name, "place") and not names_a_whole(label) and not profile.holds_codes(name)
        if is_place and any(gazetteer.look_up([label])) and not view.arrangement.is_nation.any():
            rival = remedy(Message("layout.not_parents"), parents=[])
            yield likely(Message("layout.key.parents", at=view.at(), columns=[name]), rival, parents=[name])
            return


def _holds(outer: KeyColumn, inner: KeyColumn) -> bool:
    is_coarser = outer.size > 1 and (inner.size <= _FEW_PLACES or outer.size <= 0.7 * inner.size)
    return is_coarser and inner.lies_within(outer) and outer.evidence >= NAMED


def _describes_places(other: KeyColumn, unit: str) -> bool:
    """To the right of the places, "Migrants' main country of birth" and a number of "Districts" hold none."""
    profile, columns = other.profile, other.profile.sheet.columns
    if columns.index(other.label) < columns.index(unit) or other.label not in profile.sheet.headings:
        return False
    if profile.holds_numbers(other.label):
        return (
            not mentions(other.label, "code")
            and len(set(map(len, profile.labels(other.label)))) > 1
            and (slug(other.label).endswith("s") or other.label not in profile.leading)
        )
    return len(words(other.label)) > _MOST_WORDS


def _code_fills_gaps(parent: KeyColumn) -> bool:
    """Whether each row that lacks its parent's name has the code of the row above."""
    profile = parent.profile
    codes = [x for x in parent.names if x != parent.label and not profile.has_blanks(x)]
    if not codes or not profile.has_blanks(parent.label):
        return False
    own, is_blank = profile.texts(codes[0]), profile.texts(parent.label) == ""
    return bool((own == own.shift())[is_blank].all())


def _has_gaps(profile: Profile, parent: str, unit: str) -> bool:
    """Whether some places have no parent. The nation has none, and nor has a parent's own row."""
    codes, labels = profile.factors(parent)
    blank = [code for code, label in enumerate(labels) if not label or _is_mark(label)]
    if not blank:
        return False
    units = profile.labels(unit)
    outside = set(profile.texts(unit)[(codes[:, None] == blank).any(axis=1)]) - {"", *labels}
    return not all(name in (units[0], units[-1]) or is_total(name) for name in outside) or len(outside) > 2


def _is_mark(label: str) -> bool:
    if len(label) > 3:
        return label.strip("<>()#").casefold() in ("null", "none", "n/a")
    cell = read_cell(label)
    return (cell.mark is not None and not cell.stray and not label.isalpha()) or label == "NA"
