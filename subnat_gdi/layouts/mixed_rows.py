"""Survey reports list ages, residence and wealth in the same column as the regions."""

from collections import defaultdict

from subnat_gdi.layouts.choices import Choices
from subnat_gdi.layouts.columns import Columns
from subnat_gdi.layouts.labels import is_age, is_total
from subnat_gdi.layouts.place_evidence import is_list_of_places
from subnat_gdi.messages import Message
from subnat_gdi.text.names import slug
from subnat_gdi.text.vocabulary import means, mentions

_FEWEST_LABELS, _MOST_LABELS = 4, 2000


def detect_mixed_rows(columns: Columns, choices: Choices) -> None:
    """Leave out the rows of a column of places that are plainly of something else."""
    if "unit" in map(slug, columns.names) or not choices.is_open("unit", "keep", "drop", "sections"):
        return
    for name in (name for name in columns.stubs if name not in columns.numeric):
        if _FEWEST_LABELS <= len(columns.labels(name)) <= _MOST_LABELS and (others := _others(columns, name)):
            choices.choose(None, drop={name: others})
            at = columns.sheet.at(column=name)
            choices.notes.warn(Message("layout.not_places", at=at, names=others, count=len(others)))
            return


def _others(columns: Columns, name: str) -> list[str]:
    sections = _sections(columns, name)
    of_places = [heading for heading, labels in sections.items() if heading and _are_places(heading, labels)]
    breakdowns = [heading for heading, labels in sections.items() if _is_breakdown(labels)]
    if of_places and breakdowns and "" not in breakdowns:
        # Zones and regions may each have a section, and cover the same people.
        finest = max(of_places, key=lambda heading: len(sections[heading]))
        kept = {*sections[finest], *sections.get("", [])}
        others = [label for heading, labels in sections.items() for label in [heading, *labels]]
        listed = set(columns.sheet.cells[name])
        return [x for x in dict.fromkeys(others) if x in listed - kept - {""} and not _is_everyone(x)]
    labels = columns.labels(name).tolist()
    residence = [label for label in labels if means(label, "urban", "rural")]
    rest = [label for label in labels if label not in residence]
    return residence if len(residence) == 2 and is_list_of_places(rest) else []


def _sections(columns: Columns, name: str) -> dict[str, list[str]]:
    """The labels under each heading, which is a line with no figures or a prefix such as "Region : "."""
    sections: dict[str, dict[str, None]] = defaultdict(dict)
    heading = ""
    if columns.has_figures.all() and not columns.labels(name).str.contains(" : ").any():
        return {}
    for label, has_figures in zip(columns.sheet.cells[name].tolist(), columns.has_figures, strict=True):
        prefix, colon, _ = label.partition(" : ")
        if not has_figures:
            heading = label
        elif label and not _is_everyone(label):
            sections[prefix if colon else heading][label] = None
    return {heading: list(labels) for heading, labels in sections.items()}


def _is_everyone(label: str) -> bool:
    return is_total(label) or is_total(label.partition(" ")[0])


def _names(labels: list[str]) -> list[str]:
    return [label.rpartition(" : ")[2] for label in labels]


def _is_breakdown(labels: list[str]) -> bool:
    return all(is_age(name) or mentions(name, "urban", "rural") for name in _names(labels))


def _are_places(heading: str, labels: list[str]) -> bool:
    return not _is_breakdown(labels) and (mentions(heading, "place") or is_list_of_places(_names(labels)))
