"""How an indicator is to be judged, from what its file proves and what the study states."""

from dataclasses import dataclass, replace

from subnat_gdi.concepts.benchmarks import EQUALITY, Benchmark
from subnat_gdi.concepts.catalogue import Better, Concept, Form, People, RankedOn, catalogue
from subnat_gdi.concepts.recognition import Recognition

# What a study calls an indicator in which neither way is better.
NO_CONCEPT = "none"
_OF_YOUTH = ("early_marriage", "neet")


@dataclass(frozen=True)
class Meaning:
    """By default nothing is known, and the indicator gets neutral words.

    concept     its name in the catalogue, or ""
    benchmark   None where no ratio is known to be fair. The band then lies around 1, and no side is named
    ranked_on   None leaves it to the indicator's kind
    is_of_young whether it is about children or young people only
    is_stated   whether the study gives the concept or the direction
    suggestion  the name of a concept that it may be
    """

    concept: str = ""
    better: Better = "unknown"
    benchmark: Benchmark | None = None
    ranked_on: RankedOn | None = None
    form: Form | None = None
    people: People = "all"
    is_of_young: bool = False
    is_stated: bool = False
    suggestion: str = ""


def meaning_of(concept: Concept) -> Meaning:
    return Meaning(
        concept.name, concept.better, concept.benchmark, concept.ranked_on, concept.form, concept.people
    )


def decide(
    found: Recognition,
    *,
    concept: str | None = None,
    better: Better | None = None,
    benchmark: float | None = None,
    of_sexes: bool = True,
) -> Meaning:
    """What the study states stands, and the file's own concept fills in the rest.

    Parameters
    ----------
    found
        What the file proves or suggests.
    concept, better, benchmark
        The study's settings, if it has them.
    of_sexes
        False where two other groups are compared, to which no benchmark of the sexes applies.
    """
    known = catalogue().get(concept) if concept else found.concept
    if concept == NO_CONCEPT:
        meaning = Meaning(better="neither")
    elif known:
        meaning = _as_found(known, found)
    else:
        suggestion = found.suggestion.name if found.suggestion else ""
        meaning = Meaning(people=found.people or "all", suggestion=suggestion)
    if not of_sexes:
        meaning = _between_groups(meaning)
    if better and better != meaning.better:
        # A direction that contradicts the file's concept shows that the concept was misread.
        kept = meaning if concept or meaning.better in ("neither", "unknown") else Meaning()
        meaning = replace(kept, better=better, benchmark=kept.benchmark or EQUALITY, suggestion="")
    if benchmark:
        meaning = replace(meaning, benchmark=Benchmark(ratio=benchmark))
    is_of_young = found.is_of_youth or meaning.people == "children" or meaning.concept in _OF_YOUTH
    return replace(meaning, is_of_young=is_of_young, is_stated=bool(concept or better))


def _as_found(concept: Concept, found: Recognition) -> Meaning:
    """The concept's meaning, for the ages, base and subject that the file gives."""
    meaning = meaning_of(concept)
    if concept.form == "ratio" and found.ratio and (subject := found.ratio.subject):
        # A benchmark that needs the male figure cannot be applied to a ratio alone.
        fair = subject.benchmark
        fixed = replace(fair, cap=None) if fair and not (fair.allowance or fair.by_male_rate) else None
        meaning = replace(meaning, better=subject.better, benchmark=fixed, people=subject.people)
    elif meaning.benchmark and meaning.benchmark.by_male_rate and found.per:
        points = tuple((rate * found.per / 1000, ratio) for rate, ratio in meaning.benchmark.by_male_rate)
        meaning = replace(meaning, benchmark=replace(meaning.benchmark, by_male_rate=points))
    return replace(meaning, people=found.people or meaning.people)


def _between_groups(meaning: Meaning) -> Meaning:
    if meaning.form == "count":
        return meaning_of(catalogue()["head_count"])
    if meaning.better in ("higher", "lower"):
        return replace(meaning, benchmark=Benchmark(cap=(meaning.benchmark or EQUALITY).cap))
    return meaning
