"""Survey reports list ages, residence and wealth in the same column as the regions."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from subnat_gdi.messages import Message
from subnat_gdi.places import gazetteer
from subnat_gdi.reading.cells.labels import is_age, is_total
from subnat_gdi.reading.decision import Decision, doubtful, undecided
from subnat_gdi.reading.propose.place_evidence import is_breakdown, is_list_of_places
from subnat_gdi.reading.propose.profile import Profile
from subnat_gdi.reading.propose.view import TableView
from subnat_gdi.reading.recipe import remedy
from subnat_gdi.text.names import words
from subnat_gdi.text.vocabulary import means, mentions, without

# The labels under each heading.
Sections = dict[str, list[str]]
_FEWEST_LABELS, _MOST_LABELS, _MOST_SECTIONS = 4, 2000, 20


def propose_survey_rows(view: TableView) -> Iterator[Decision]:
    """Keep one list of places, out of a column whose other rows are plainly of something else.

    The lists are told apart by lines with no figures, by prefixes such as "Region : ", or by a column.
    """
    profile, recipe = view.profile, view.recipe
    roles = [*recipe.groups, *recipe.indicator, *recipe.drop, recipe.sex]
    others = set(map(view.sheet.find, roles)) if recipe.detect and recipe.find_totals else set(profile.stubs)
    for name in profile.stubs:
        if name in others or not _FEWEST_LABELS <= len(profile.labels(name)) <= _MOST_LABELS:
            continue
        if decision := _by_lines(view, name) or _by_column(view, name) or _urban_and_rural(view, name):
            yield decision
            return


def _by_lines(view: TableView, name: str) -> Decision | None:
    sections = _under_lines(view.profile, name)
    top = sections.get("", [])
    if not (of_places := _lists_of_places(sections)) or not (
        any(map(_is_breakdown, sections.values())) or _has_residence(top)
    ):
        return None
    listed = set(view.sheet.factors(name)[1]) - {
        "",
        *view.recipe.places,
        *(() if _has_residence(top) else top),
    }
    every = [
        x
        for x in dict.fromkeys(x for heading, own in sections.items() for x in [heading, *own])
        if x in listed
    ]

    def keeping(*headings: str) -> dict[str, Any]:
        kept = {label for heading in headings for label in sections[heading]}
        return {
            "drop": view.recipe.drop | {name: [x for x in every if x not in kept and not _is_everyone(x)]}
        }

    return _one_of(view, name, of_places, sections, keeping)


def _by_column(view: TableView, name: str) -> Decision | None:
    profile = view.profile
    taken = set(map(view.sheet.find, [*view.recipe.key_columns, *view.recipe.keep]))
    for column in [] if is_breakdown(profile, name) else profile.stubs[: profile.stubs.index(name)]:
        size = profile.combinations(column)
        if (
            column in taken
            or column not in view.sheet.headings
            or not 1 < size <= _MOST_SECTIONS
            or profile.combinations(column, name) > size * profile.combinations(name) / 2
        ):
            continue
        pairs = view.sheet.cells[[column, name]][view.sheet.has_figures].drop_duplicates()
        every = pairs.groupby(column, sort=False)[name].agg(list).to_dict()
        totals = [heading for heading, labels in every.items() if len(labels) == 1 and _is_a_whole(labels[0])]
        sections = {heading: labels for heading, labels in every.items() if heading not in totals}
        if any(map(_is_breakdown, sections.values())) and (of_places := _lists_of_places(sections)):

            def keeping(*headings: str, column: str = column, totals: list[str] = totals) -> dict[str, Any]:
                return {"keep": view.recipe.keep | {column: [*headings, *totals]}}

            return _one_of(view, column, of_places, sections, keeping)
    return None


def _one_of(view: TableView, column: str, of_places: list[str], sections: Sections, keeping: Any) -> Decision:
    """Zones and regions may each have a list, and cover the same people."""
    if len(of_places) == 1:
        changes, others = keeping(*of_places), [heading for heading in sections if heading not in of_places]
        names = changes["drop"][column] if "drop" in changes else others
        return doubtful(
            Message("layout.not_places", at=view.at(column), names=names, count=len(names)), **changes
        )
    of_places = sorted(of_places, key=lambda heading: -len(sections[heading]))
    everyone = {label for heading in of_places for label in sections[heading]}
    ways = [
        remedy(Message("reading.keep_kind", kind=x, number=len(everyone) - len(sections[x])), **keeping(x))
        for x in of_places
    ]
    ways.append(
        remedy(
            Message("reading.side_by_side_kinds"),
            **keeping(*of_places),
            accept=[*view.recipe.accept, "kinds"],
        )
    )
    return undecided(Message("reading.mixed_kinds", at=view.at(column), kinds=of_places, remedies=ways))


def _urban_and_rural(view: TableView, name: str) -> Decision | None:
    labels = view.profile.labels(name).tolist()
    residence = [label for label in labels if len(label) < 20 and means(label, "urban", "rural")]
    if len(residence) != 2 or set(residence) & set(view.recipe.places):
        return None
    evidence = Message("layout.not_places", at=view.at(name), names=residence, count=len(residence))
    are_places = is_list_of_places([label for label in labels if label not in residence])
    return doubtful(evidence, drop=view.recipe.drop | {name: residence}) if are_places else None


def _under_lines(profile: Profile, name: str) -> Sections:
    sections: dict[str, dict[str, None]] = defaultdict(dict)
    heading, sheet, part = "", profile.sheet, 0
    if sheet.has_figures[: profile.size].all() and not profile.labels(name).str.contains(" : ").any():
        return {}
    for label, has_figures, own in zip(
        sheet.cells[name].tolist(), sheet.has_figures, sheet.part_of, strict=True
    ):
        prefix, colon, _ = label.partition(" : ")
        heading, part = heading if own == part else "", own
        if not has_figures:
            heading = label
        elif label:
            sections[prefix if colon else heading][label] = None
    found = {heading: [x for x in labels if not _is_everyone(x)] for heading, labels in sections.items()}
    return {heading: labels for heading, labels in found.items() if labels}


def _lists_of_places(sections: Sections) -> list[str]:
    """The headings that call their rows places, or whose rows are known ones, or are parts of those."""
    others = {x: _names(labels) for x, labels in sections.items() if x and not _is_breakdown(labels)}
    found = [x for x, names in others.items() if mentions(x, "place") or is_list_of_places(names)]
    known = {word for heading in found for name in others[heading] for word in words(name)[:1]}
    parts = [
        x
        for x, names in others.items()
        if 2 * sum(not known.isdisjoint(words(name)[:1]) for name in names) > len(names)
    ]
    return [heading for heading in others if heading in (*found, *parts)]


def _is_everyone(label: str) -> bool:
    return is_total(label) or is_total(label.partition(" ")[0])


def _is_a_whole(label: str) -> bool:
    return _is_everyone(label) or bool(gazetteer.country_named(label))


def _names(labels: list[str]) -> list[str]:
    return [label.rpartition(" : ")[2] for label in labels]


def _has_residence(labels: list[str]) -> bool:
    return 1 < len(labels) < 8 and any(mentions(label, "urban", "rural") for label in labels)


def _is_breakdown(labels: list[str]) -> bool:
    """Whether the labels are ages, or are rural and urban. "Koshi Urban" is part of a place."""
    names = _names(labels)
    are_parts = len(names) > 6 and all(words(without(name, "urban", "rural", "place")) for name in names)
    are_ages = sum(map(is_age, names)) > 0.7 * len(names)
    return are_ages or (not are_parts and all(mentions(x, "urban", "rural") for x in names))
