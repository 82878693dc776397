"""Which concept the words of a phrase name. The figures have their say in figures.py."""

from subnat_gdi.concepts.catalogue import Concept, catalogue
from subnat_gdi.concepts.grammar import grammar
from subnat_gdi.concepts.lexicon import Roles
from subnat_gdi.concepts.phrases import Phrase

_MEASURES = ("amount", "years", "time")


def named_concept(phrase: Phrase) -> Concept | None:
    """The concept that accounts for the whole phrase, if one does."""
    if not phrase.is_whole:
        return None
    for name, parts in _candidates(phrase):
        allowed = grammar().asides | grammar().beside[name] | parts
        if all(term.roles & allowed for term in phrase.terms):
            concept = catalogue()[name]
            return None if _doubt(name, phrase) or _is_another_measure(concept, phrase) else concept
    return None


def hinted_concept(phrase: Phrase) -> Concept | None:
    """The concept that a part of the phrase names, unless another part turns its meaning."""
    names = [name for name, _ in _candidates(phrase) if catalogue()[name].form != "count"]
    if not names and phrase.has("tertiary"):
        names = ["completion"]
    # The HDI's name with anything more is one of its parts, or an index made from it.
    if "hdi" in names and not named_concept(phrase):
        return None
    if phrase.is_contrary or len({catalogue()[name].better for name in names}) != 1:
        return None
    return catalogue()[_doubt(names[0], phrase) or names[0]]


def _candidates(phrase: Phrase) -> list[tuple[str, Roles]]:
    joined = [(name, parts) for name, parts in grammar().joined if parts <= phrase.roles]
    single = [(name, frozenset({name})) for name in catalogue() if name in phrase.roles]
    # "Literate population" is about literacy, so numbers of people come last.
    return sorted([*joined, *single], key=lambda candidate: catalogue()[candidate[0]].form == "count")


def _doubt(name: str, phrase: Phrase) -> str:
    roles, suggestion = grammar().doubtful.get(name, (frozenset(), ""))
    return suggestion if phrase.has(*roles) else ""


def _is_another_measure(concept: Concept, phrase: Phrase) -> bool:
    """Whether words that are harmless elsewhere make this a different figure about the same subject."""
    # "Earning under 500", "completed less than 5 years"
    has_threshold = phrase.has("under") and not phrase.has("age")
    if has_threshold and (concept.form in _MEASURES or concept.name in ("completion", "proficiency")):
        return True
    # "Wage ratio", "share of income", "persons with income"
    if concept.form in ("amount", "years"):
        is_of_people = phrase.has("people") and not phrase.has(
            "average", "median", "currency", "per", "money"
        )
        return phrase.has("ratio", "prevalence") or (concept.form == "amount" and is_of_people)
    # "Unemployed (months)"
    if phrase.has("months") and not phrase.has("number"):
        return True
    # "Share of the employed, by industry" shares them out, and is no employment rate.
    is_work = concept.name in ("employment", "unemployment", "labour_participation")
    is_a_rate = phrase.has("rate", "ratio") or (phrase.has("prevalence") and not is_work)
    return concept.form == "proportion" and bool(phrase.breakdown) and not is_a_rate
