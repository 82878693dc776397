"""Places, years and groups that the headings name."""

from collections import defaultdict
from collections.abc import Iterator

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.reading.cells.sides import possible_sides
from subnat_gdi.reading.decision import Decision, likely, proved
from subnat_gdi.reading.propose.place_evidence import NAMED, is_list_of_places, place_evidence
from subnat_gdi.reading.propose.view import TableView
from subnat_gdi.reading.read.across import split_period, split_places
from subnat_gdi.reading.read.measures import columns_by_stem, parse
from subnat_gdi.reading.recipe import remedy
from subnat_gdi.text.names import slug, words
from subnat_gdi.text.vocabulary import cut, find_terms, means

_RESIDENCE = "residence"


def places_in_header(view: TableView) -> dict[int, list[str]]:
    """For each row of the header, the distinct headings that might be places."""
    sheet, found = view.sheet, {}
    for row in sheet.parts[0].header_rows or (1,):
        places = dict.fromkeys(x for x, _ in split_places(sheet, view.profile.figures, row, view.vocabulary))
        if len(named := [place for place in places if place and not means(place, "total")]) > 1:
            found[row] = named
    return found


def propose_places_across(view: TableView) -> Iterator[Decision]:
    profile = view.profile
    if (
        not view.is_open("places_across")
        or view.sheet.find(view.recipe.unit or "unit")
        or view.recipe.columns
    ):
        return
    if any(profile.combinations(x) > 1 and place_evidence(profile, x) >= NAMED for x in profile.stubs):
        return
    for row, headings in places_in_header(view).items():
        if is_list_of_places(headings):
            evidence = Message("layout.places_across", at=view.at(), row=row, names=headings[:3])
            yield proved(evidence, places_across=row)
            return


def propose_years_across(view: TableView) -> Iterator[Decision]:
    """Headings such as `le_f_2022`. The year of a population alone dates nothing else."""
    recipe = view.recipe
    if not view.is_open("years_across") or recipe.year or recipe.in_year:
        return
    dated = [(year, stem) for year, stem in map(split_period, view.table.stems.values()) if year]
    if len({year for year, _ in dated}) < 2:
        dated = [(year, stem) for year, stem in dated if "population" not in words(stem)]
    is_long = recipe.sex or recipe.in_sex or any(role.sex for role in recipe.series.values())
    is_mapped = recipe.columns or recipe.measures
    has_figures = any(is_long or is_mapped or possible_sides(stem, view.vocabulary) for _, stem in dated)
    if has_figures and _names_still_fit(view.reading_by(years_across=True)):
        yield proved(Message("layout.years_across", at=view.at()), years_across=True)


def propose_groups_across(view: TableView) -> Iterator[Decision]:
    """Rural and urban, where most headings come in both forms."""
    if not view.is_open("groups_across") or view.recipe.columns:
        return
    headings = set(view.table.stems.values())
    stems: dict[str, dict[str, set[str]]] = {"rural": defaultdict(set), "urban": defaultdict(set)}
    for name in sorted(headings):
        for term in find_terms(name):
            for concept in term.concepts & set(stems):
                stems[concept][name[term.start : term.end]].add(cut(name, term.start, term.end))
    if not all(stems.values()):
        return
    rural, urban = (max(found, key=lambda word: len(found[word])) for found in stems.values())
    is_usual = 4 * len(stems["rural"][rural] & stems["urban"][urban]) >= len(headings)
    groups = {view.sheet.free_name(_RESIDENCE): [rural, urban]}
    are_the_sides = slug(rural) in view.vocabulary.labels
    if is_usual and not are_the_sides and _names_still_fit(view.reading_by(groups_across=groups)):
        rival = remedy(Message("reading.groups_are_indicators"), groups_across={})
        evidence = Message("layout.groups_across", at=view.at(), groups=[rural, urban])
        yield likely(evidence, rival, groups_across=groups)


def _names_still_fit(view: TableView) -> bool:
    """A study may name its columns by their whole headings, or by what is left of them."""
    stems, recipe = columns_by_stem(view.table), view.recipe
    try:
        expressions = recipe.columns.values() or [one.column for one in recipe.measures]
        named = {stem for text in expressions for _, stem in parse(text, stems, "")}
    except InputError:
        return False
    return not named or any(any(spread) for stem in named for spread in stems[stem])
