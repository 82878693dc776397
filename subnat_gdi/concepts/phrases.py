"""A heading or title as terms, without the parts that only say where, when and from what source."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import groupby
from math import inf

from subnat_gdi.concepts.grammar import grammar
from subnat_gdi.concepts.lexicon import Roles, languages, lexicon, spelling
from subnat_gdi.concepts.splitting import UNKNOWN, Term, terms_of, words_of

_OLDEST = 99
_AGE_WORDS = frozenset({"age", "years", "months", "filler", "in", "period"})
_BREAKDOWNS = frozenset({"sex", "age", "place", "residence", "period"})
_LIMITS = {"under_one": 1, "under_five": 5, "under_seven": 7, "under_age": 18, "child_ages": 18}
_PLACE, _RATES = frozenset({"place"}), frozenset({"rate", "ratio"})


@dataclass(frozen=True)
class Phrase:
    """
    terms      what it says of its subject
    breakdown  what follows "by", as in "by sex and cause"
    """

    language: str
    terms: tuple[Term, ...]
    breakdown: tuple[Term, ...] = ()

    @cached_property
    def roles(self) -> Roles:
        """The roles of its terms, and those that follow from its ages."""
        written = frozenset[str]().union(*(term.roles for term in self.terms))
        # "Activity rate" is one term, and still says that it is a rate.
        known, words = lexicon(self.language).terms, " ".join(term.spelt for term in self.terms).split()
        written |= {"rate"} if any(known.get(word, UNKNOWN) & _RATES for word in words) else set()
        young, old = self.ages or (0, inf)
        fits = {"under_five": young == 0 and old == 5, "under_seven": young == 0 and old >= 4}
        return written | {role for role, limit in _LIMITS.items() if old <= limit and fits.get(role, True)}

    def has(self, *roles: str) -> bool:
        return not self.roles.isdisjoint(roles)

    @property
    def is_whole(self) -> bool:
        """Whether every word is known, and none turns the meaning."""
        return all(term.roles for term in self.terms) and not self.is_contrary

    @cached_property
    def is_contrary(self) -> bool:
        """Whether it negates its subject, or speaks of a change, a remedy or the like."""
        for index, term in enumerate(self.terms):
            # "Above poverty" and "below primary" are, but "at least primary" is not.
            is_bound = term.roles == {"under"} or (
                term.roles == {"at_least"} and not self.has("level", "tertiary")
            )
            if is_bound and self._number_beside(index) is None:
                return True
        return any(term.roles & grammar().contrary for term in (*self.terms, *self.breakdown))

    @property
    def has_subject(self) -> bool:
        """Whether it says more than sex, age, unit, period, place and level of schooling."""
        return not self.is_whole or self.has(*grammar().telling - {"population"})

    @cached_property
    def ages(self) -> tuple[float, float] | None:
        """The first age that it covers, and the first that it does not. "Under 18" outweighs other ages."""
        for index, term in enumerate(self.terms):
            if "under" in term.roles and (limit := self._number_beside(index)) is not None:
                return 0, self._in_years(limit)
        numbers = [index for index, term in enumerate(self.terms) if self._is_age(index)]
        if not numbers:
            return None
        first = self._in_years(numbers[0])
        if len(numbers) > 1 and numbers[1] - numbers[0] <= 2:
            is_months = self._is_in_months(numbers[1])
            last = int(self.terms[numbers[1]].spelt) + 1
            return (first // 12, last / 12) if is_months else (first, last)
        return first, inf if any("at_least" in term.roles for term in self.terms) else first + 1

    def _is_age(self, index: int) -> bool:
        term = self.terms[index]
        is_small = "number" in term.roles and term.spelt.isdecimal() and int(term.spelt) <= _OLDEST
        clause = [other for other in self.terms if other.clause == term.clause]
        is_measure = any(other.roles & {"clinical", "level"} for other in clause) and not any(
            other.roles & {"age", "years"} for other in clause
        )
        is_recall = self._is_in_months(index) and "number" not in self.terms[index - 1].roles
        return is_small and not is_measure and not is_recall

    def _is_in_months(self, index: int) -> bool:
        return any("months" in term.roles for term in self.terms[index + 1 : index + 2])

    def _in_years(self, index: int) -> float:
        return float(self.terms[index].spelt) / (12 if self._is_in_months(index) else 1)

    def _number_beside(self, index: int) -> int | None:
        """Where the number of "under 5" or "15 years and over" stands."""
        for way in (range(index + 1, len(self.terms)), range(index - 1, -1, -1)):
            nearest = next((at for at in way if not self.terms[at].roles & _AGE_WORDS), None)
            if nearest is not None and "number" in self.terms[nearest].roles:
                return nearest
        return None


@lru_cache(maxsize=4096)
def phrase_in(text: str, language: str) -> Phrase:
    clauses = [
        list(terms) for _, terms in groupby(terms_of(text, lexicon(language)), lambda term: term.clause)
    ]
    terms = _with_places([term for clause in clauses for term in _without_source(clause)], language)
    if terms[1:] and terms[-1].roles == {"filler"} and _is_a_suffix(terms[-1]):
        terms[-1] = terms[-1]._replace(roles=UNKNOWN)
    start = next((index for index, term in enumerate(terms) if "by" in term.roles and index), len(terms))
    after = [term for term in terms[start:] if not term.is_bracketed]
    is_open = not all(term.roles & grammar().asides for term in after)
    # "By sex and trade" lists breakdowns, whatever they are, and a death rate may have any cause.
    subject = Phrase(language, tuple(terms[:start]))
    is_a_list = any(term.roles & _BREAKDOWNS for term in after[1:])
    # A word that also means "per" or "for" may start a part of the subject.
    is_of_a_rate = subject.has("rate", "prevalence") and not any("per" in term.roles for term in after[:1])
    if (
        is_open
        and _names_a_subject(terms[:start])
        and (is_a_list or is_of_a_rate or subject.has("death_rate"))
    ):
        bracketed = [term for term in terms[start:] if term.is_bracketed]
        return Phrase(language, (*terms[:start], *bracketed), tuple(after))
    return Phrase(language, tuple(terms))


def phrases(text: str) -> Iterator[Phrase]:
    """The text as English, and then in each language in which it may name a subject."""
    spelt = " ".join(word.spelt for word in words_of(text))
    for language in languages():
        if language == "en" or lexicon(language).may_name_a_subject(spelt):
            yield phrase_in(text, language)


def _is_a_suffix(last: Term) -> bool:
    """A capital that ends a heading names a variant, as in IDHM_E, though it may also spell "and"."""
    return len(last.written) == 1 and last.written.isupper() and not last.is_bracketed


def _names_a_subject(terms: list[Term]) -> bool:
    return any(term.roles & grammar().telling for term in terms)


def _without_source(clause: list[Term]) -> list[Term]:
    """A survey's name ends with its year, and a title may run on from there."""
    if not _is_a_source(clause):
        return clause
    for index, (name, year, following) in enumerate(zip(clause, clause[1:], clause[2:], strict=False)):
        if "survey" in name.roles and "period" in year.roles and following.roles & grammar().telling:
            return clause[index + 2 :]
    return []


def _is_a_source(clause: list[Term]) -> bool:
    """Whether a clause names a survey or an office, or is an unknown abbreviation or mark in brackets."""
    if any("survey" in term.roles for term in clause) or "source" in clause[0].roles:
        return True
    words = [term for term in clause if not term.roles & {"number", "period", "source"}]
    is_mark = all(not term.roles and (term.written.isupper() or len(term.written) == 1) for term in words)
    return clause[0].is_bracketed and 0 < len(words) <= 2 and is_mark and words[0].written.isalpha()


def _with_places(terms: list[Term], language: str) -> list[Term]:
    """Marks as places the names of countries, and capitalised words after "in", "Province" or the like."""
    if all(term.roles for term in terms) or not _names_a_subject(terms):
        return terms
    # In "Diabetes in Remission" the capital proves nothing, and nothing shows it to be a title.
    is_placed = any(term.roles & {"rate", "period", "by"} or " " in term.spelt for term in terms)
    leads = {"in", "place"} if is_placed else {"place"}
    marked = list(terms)
    for index, term in enumerate(terms):
        if term.roles:
            continue
        before = marked[index - 1] if index else term
        if term.written[0].isupper() and before.clause == term.clause and before.roles & leads:
            marked[index] = term._replace(roles=_PLACE)
    spelt = [term.spelt for term in terms]
    for start in (index for index, term in enumerate(marked) if not term.roles):
        for end in range(start + 1, min(start + 4, len(terms)) + 1):
            if " ".join(spelt[start:end]) in _countries(language):
                marked[start:end] = [term._replace(roles=_PLACE) for term in terms[start:end]]
    return marked


@cache
def _countries(language: str) -> frozenset[str]:
    from babel import Locale, localedata

    names = Locale(language).territories.values() if localedata.exists(language) else ()
    return frozenset(spelling(name).replace("-", " ") for name in names)
