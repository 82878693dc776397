"""Which columns hold the places: their codes, their names and their parents."""

import re
from collections.abc import Iterator

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.reading.cells.labels import says
from subnat_gdi.reading.decision import Decision, doubtful, likely, proved, undecided
from subnat_gdi.reading.propose.across import places_in_header
from subnat_gdi.reading.propose.dimensions import KeyColumn, dimensions_of
from subnat_gdi.reading.propose.label_columns import MULTIPLIER
from subnat_gdi.reading.propose.place_evidence import FAINT, NAMED, NONE, NOT_PLACES, place_evidence
from subnat_gdi.reading.propose.profile import Profile
from subnat_gdi.reading.propose.view import TableView
from subnat_gdi.reading.recipe import PLACE, SHEET, remedy
from subnat_gdi.text.names import slug

NO_PLACES = "layout.which_places"
_MOST_OFFERED, _MOST_UNITS_OF_MEASURE, _MOST_GROUPS = 6, 12, 150
# An official's name or number changes with the place, but is not the place's.
_OF_A_PERSON = re.compile(
    r"(?:^|_)(?:conta[ck]t[os]?|konta[ck]t|officer|manager|coordinator|supervisor|enumerator|focal|mayor"
    r"|governor|responsa[bv]\w+|alcalde|maire|prefeito|petugas|e_?mail|(?:tele)?phone|telefon[eo]?)(?:_|$)"
)


def free_dimensions(view: TableView) -> list[KeyColumn]:
    """The columns of labels that may hold places, groups or indicators."""
    recipe, profile, sheet = view.recipe, view.profile, view.sheet
    roles = [recipe.sex, recipe.year, recipe.period, recipe.flags, recipe.by, *recipe.ignore, *recipe.unpack]
    sources = [cut.column for cut in recipe.extract.values() if cut.column not in recipe.extract]
    taken = {*map(sheet.find, [*roles, *sources]), f"{SHEET} title"} - {
        *map(sheet.find, recipe.place_columns)
    }
    free = [x for x in profile.stubs if x not in taken and not says(x, "note", "flag", "source")]
    free = [x for x in free if not MULTIPLIER.match(slug(x)) and not _is_bound(profile, x, recipe.sex)]
    free = [x for x in free if not _OF_A_PERSON.search(slug(x))]
    # A series' code is bound to its year, but a place may have been surveyed in one year only.
    kept = [x for x in free if not _is_bound(profile, x, recipe.year) or place_evidence(profile, x) >= NAMED]
    kept = [x for x in kept if not _is_coded_by_year(profile, x, recipe.year, kept)] or free
    named = [x for x in map(sheet.find, recipe.place_columns) if x]
    return dimensions_of(profile, [x for x in profile.stubs if x in kept or x in named])


def _is_bound(profile: Profile, name: str, key: str | None) -> bool:
    column = profile.sheet.find(key)
    return column is not None and profile.combinations(column) > 1 and profile.determines(name, column)


def _is_coded_by_year(profile: Profile, name: str, year: str | None, others: list[str]) -> bool:
    """Whether these are codes that each survey gives afresh to the places that another column names."""
    if not year or not _is_bound(profile, name, year) or not profile.holds_codes(name):
        return False
    named = [other for other in others if not profile.holds_codes(other) and profile.determines(name, other)]
    dated = profile.sheet.column(year)
    return any(profile.combinations(other, dated) == profile.combinations(name) for other in named)


def propose_unit(view: TableView) -> Iterator[Decision]:
    recipe, profile, sheet = view.recipe, view.profile, view.sheet
    if recipe.unit:
        view.table.axis(recipe.unit)
    elif recipe.places_across:
        yield proved(None, unit=sheet.free_name(PLACE))
    elif (usual := sheet.named(None, "unit")) and not _is_unit_of_measure(profile, usual):
        yield proved(None, unit=usual)
    elif len(options := _possible_units(view)) != 1:
        yield _which_are_places(view, options)
    elif (unit := options[0]).evidence == NONE:
        evidence = Message(
            "layout.presumably_places", at=view.at(unit.label), examples=profile.labels(unit.label)[:3]
        )
        yield (doubtful if unit.label in sheet.headings else likely)(evidence, unit=unit.key)
    else:
        yield likely(Message("layout.key.unit", at=view.at(), columns=[unit.key]), unit=unit.key)


def _is_unit_of_measure(profile: Profile, unit: str) -> bool:
    size = profile.combinations(unit)
    larger = (
        x for x in profile.stubs if slug(x) not in ("name", "parent") and profile.combinations(x) > size
    )
    return size <= _MOST_UNITS_OF_MEASURE and any(place_evidence(profile, name) >= NAMED for name in larger)


def _possible_units(view: TableView) -> list[KeyColumn]:
    """The dimension that holds the places or, where the evidence is weak, all that might."""
    recipe, profile, dimensions = view.recipe, view.profile, free_dimensions(view)
    others = set(map(view.sheet.find, [*recipe.groups, *recipe.indicator]))
    candidates = [one for one in dimensions if others.isdisjoint(one.names) and one.evidence > NOT_PLACES]
    candidates = [
        one for one in candidates if one.evidence >= NAMED or not profile.is_mostly_blank(one.label)
    ]
    candidates = [one for one in candidates if one.size > 1] or [x for x in candidates if x.evidence > NONE]
    # A few sheets or blocks, of which nothing shows that they are places, give way to a longer list.
    longest = max((one.size for one in candidates if one.label in view.sheet.headings), default=0)
    candidates = [
        x for x in candidates if x.evidence > NONE or x.label in view.sheet.headings or 3 * x.size > longest
    ]
    best = max((one.evidence for one in candidates), default=NONE)
    leaders = [
        one for one in candidates if one.evidence == best or (best >= NAMED and one.evidence > best - 1)
    ]
    finest = {_finest(one, candidates, dimensions).names for one in leaders}
    parents = set(map(view.sheet.find, recipe.parents))
    found = [one for one in candidates if one.names in finest and parents.isdisjoint(one.names)]
    return found or [one for one in candidates if parents.isdisjoint(one.names)]


def _finest(places: KeyColumn, candidates: list[KeyColumn], dimensions: list[KeyColumn]) -> KeyColumn:
    """Districts that no gazetteer knows are found inside the states that it does."""
    breakdowns = [
        one for one in dimensions if one.evidence == NOT_PLACES and one.size > 1 and one.crosses(places)
    ]
    for other in sorted(candidates, key=lambda one: one.size):
        if other is places or any(other.lies_within(one) for one in breakdowns):
            continue
        is_mere_number = other.evidence <= FAINT and other.profile.holds_codes(other.label)
        is_numbered_afresh = (
            other.evidence >= NAMED and other.size > places.size and not other.crosses(places)
        )
        # Among thousands of villages many share a name, but each name is in only a few districts.
        is_scattered = (
            other.size > _MOST_GROUPS
            and other.size > places.size
            and other.profile.determines(other.key, places.key, 2)
        )
        if is_numbered_afresh or ((other.lies_within(places) or is_scattered) and not is_mere_number):
            places = other
    return places


def _which_are_places(view: TableView, options: list[KeyColumn]) -> Decision:
    profile, remedies = view.profile, []
    for one in options[:_MOST_OFFERED]:
        label = Message("layout.places_are_in", column=one.label, examples=profile.labels(one.label)[:3])
        remedies.append(remedy(label, unit=one.key))
    for row, headings in ({} if options else places_in_header(view)).items():
        remedies.append(remedy(Message("layout.places_are_across", examples=headings[:3]), places_across=row))
    remedies.append(remedy(Message("layout.name_the_places"), unit=...))
    question = Message(NO_PLACES, at=view.at(), columns=view.sheet.columns, remedies=remedies)
    if not options:
        raise InputError(question)
    return undecided(question)


def twins_of(view: TableView, column: str) -> KeyColumn:
    """The column, with any that say the same."""
    found = (one for one in free_dimensions(view) if column in one.names)
    return next(found, KeyColumn(view.profile, (column,)))


def propose_name(view: TableView) -> Iterator[Decision]:
    """The twin of a column of codes names the places."""
    recipe, profile, sheet = view.recipe, view.profile, view.sheet
    if not (column := sheet.find(recipe.unit)):
        return
    own, taken = twins_of(view, column), set(map(sheet.find, recipe.key_columns))
    name = sheet.named(None, "name")
    if name not in own.names and slug(column) != "unit":
        name = own.label if profile.holds_codes(column) and not profile.holds_codes(own.label) else None
        name = name if name and _names_the_codes(profile, name, column) else None
    if name and name not in taken and view.is_open("name"):
        yield likely(Message("layout.key.name", at=view.at(), columns=[name]), name=name)


def _names_the_codes(profile: Profile, name: str, code: str) -> bool:
    """An official's name changes with the code too, so a heading, a position or the names must agree."""
    sheet = profile.sheet
    is_beside = abs(sheet.columns.index(name) - sheet.columns.index(code)) == 1
    is_declared = sheet.parts[0].grid.codes.get(name) == code or name not in sheet.headings
    return is_beside or is_declared or place_evidence(profile, name) >= NAMED or says(name, "name")
