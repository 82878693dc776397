"""Which concept a file's words and figures prove an indicator to be, if any."""

from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np

from subnat_gdi.concepts.catalogue import Concept, People, catalogue
from subnat_gdi.concepts.figures import DescribedSample, Sample
from subnat_gdi.concepts.money import Money, money_in
from subnat_gdi.concepts.phrases import Phrase, phrase_in
from subnat_gdi.concepts.ratios import PublishedRatio, ratio_in, ratio_kind
from subnat_gdi.concepts.subjects import hinted_concept, named_concept
from subnat_gdi.concepts.titles import Voice, best_phrase, voice_of
from subnat_gdi.concepts.wording import UNNAMED, Wording
from subnat_gdi.text.vocabulary import stated_base

__all__ = ["Money", "PublishedRatio", "Recognition", "Sample", "names_a_ratio", "recognise"]

_LEAST_NAMELESS_COUNT = 1000
_OLDEST_YOUTH = 35
_UNITS = frozenset({"percent", "currency", "ppp", "thousand", "million", "different", "people", "count"})
_UNITS |= {"yearly", "monthly", "weekly", "daily", "hourly", "base"}


@dataclass(frozen=True)
class Recognition:
    """
    concept     what the indicator is known to be
    suggestion  what it may be, to be offered and never acted on
    counted     for a head count, the concept that its share of the population would be
    kind        "proportion", "rate", "count", "amount" or "median", where the words or figures show it
    per         the 1, 100, 1,000 or 100,000 that a proportion or rate is out of, where that is known
    name        a whole, readable name: the heading or, if that has no subject, the title that speaks for it
    people      whom it is about, where it gives their ages
    is_of_youth whether those ages end at 35 or under or, with no ages, it speaks of the young
    money       what its words say of a currency and period, whatever its concept
    ratio       the comparison of the sexes that its words name, if any
    """

    concept: Concept | None = None
    suggestion: Concept | None = None
    counted: Concept | None = None
    kind: str | None = None
    per: int | None = None
    name: str = ""
    people: People | None = None
    is_of_youth: bool = False
    money: Money | None = None
    ratio: PublishedRatio | None = None


def recognise(wording: Wording, sample: Sample) -> Recognition:
    """What an indicator is. It depends on no other indicator, so the order of columns cannot matter."""
    voice = voice_of(wording)
    phrase = _with_unit(voice.phrase, wording.unit)
    figures = DescribedSample(sample, phrase, _base(wording, voice, phrase, sample))
    ratio = ratio_in(phrase, sample)
    people = _people(phrase)
    is_of_youth = phrase.ages[1] <= _OLDEST_YOUTH + 1 if people and phrase.ages else phrase.has("youth")
    found = Recognition(
        name=voice.name, people=people, is_of_youth=is_of_youth, money=_money(phrase, voice), ratio=ratio
    )
    if ratio and not sample.has_both_sexes:
        return replace(found, concept=catalogue()["published_ratio"], kind="amount")
    named = _as_figures_show(named_concept(phrase), figures)
    if not (named and named.form == "share_of_total") and _are_head_counts(wording, voice, figures, named):
        counts = named if named and named.form == "count" else catalogue()["head_count"]
        kind = "count" if sample.is_count or sample.are_whole else None
        return replace(found, concept=counts, counted=_share_of(named), kind=kind)
    concept = named if named and figures.fit(named) else None
    kind, per = figures.kind(concept)
    suggestion = None if concept else _suggestion(wording, figures)
    return replace(found, concept=concept, suggestion=suggestion, kind=kind, per=per)


def names_a_ratio(text: str) -> bool:
    """Whether a heading or title is of a comparison of the sexes, such as a GPI, that needs no dividing.

    >>> [names_a_ratio(text) for text in ("Gender parity index", "Literacy ratio", "Change in the GDI")]
    [True, False, False]
    """
    return ratio_kind(best_phrase(text)) is not None


def _with_unit(phrase: Phrase, unit: str) -> Phrase:
    """The phrase, with those words of the unit that can change what it is."""
    if not unit:
        return phrase
    stated = max(phrase_in(unit, phrase.language), best_phrase(unit), key=lambda one: one.is_whole)
    return replace(phrase, terms=(*phrase.terms, *(term for term in stated.terms if term.roles & _UNITS)))


def _base(wording: Wording, voice: Voice, phrase: Phrase, sample: Sample) -> int | None:
    if stated := stated_base(voice.text) or stated_base(wording.unit):
        return stated
    if sample.is_percent or phrase.has("percent"):
        return 100
    # A title's "(%)" holds for a column with its own subject, unless that is plainly something else.
    concept = named_concept(phrase)
    may_follow = concept.form == "proportion" if concept else not phrase.has("currency", "average", "median")
    is_percent = wording.titles and stated_base(wording.titles[0]) == 100 and sample.highest <= 100
    return 100 if may_follow and is_percent else None


def _money(phrase: Phrase, voice: Voice) -> Money | None:
    money = money_in(phrase)
    if not money.currency and voice.title:
        money = money_in(replace(phrase, terms=(*phrase.terms, *best_phrase(voice.title).terms)))
    return None if money == Money() else money


def _as_figures_show(concept: Concept | None, figures: DescribedSample) -> Concept | None:
    """Tells apart the concepts that share their words."""
    name, phrase, sample = concept.name if concept else "", figures.phrase, figures.sample
    if name in ("life_expectancy", "healthy_life_expectancy"):
        is_later = phrase.ages and (phrase.ages[0] > 0 or phrase.ages[1] > 1) and not phrase.has("at_birth")
        if is_later or (not sample.lies_within(35, np.inf) and not sample.lies_within(0, 1)):
            return catalogue()["life_expectancy_at_age"]
    if name == "attendance" and not phrase.has("net") and sample.highest > 100:
        is_a_rate = figures.is_said_to_be_a_rate or not (sample.are_whole or phrase.has("thousand"))
        return catalogue()["gross_enrolment"] if is_a_rate else concept
    if not phrase.has_subject and phrase.has("tertiary") and sample.is_share and not phrase.has("level"):
        return catalogue()["completion"]
    return concept


def _are_head_counts(wording: Wording, voice: Voice, figures: DescribedSample, named: Concept | None) -> bool:
    if figures.count_people(named):
        return True
    sample, phrase = figures.sample, figures.phrase
    if named or not sample.are_whole or sample.highest <= _LEAST_NAMELESS_COUNT:
        return False
    titles = [best_phrase(title) for title in wording.titles]
    said = [phrase, *titles, *map(best_phrase, filter(None, [wording.unit]))]
    if figures.is_said_to_be_a_rate or any(one.has("currency", "ppp", "wage", "income") for one in said):
        return False
    if any(title.has("population", "counts", "count") and not title.has("average") for title in titles):
        return True
    if phrase.has_subject:
        return False
    # With no word to go by: places differ more in size than in pay, and the sexes less in number.
    varies = sample.highest >= 3 * sample.values.min()
    is_even = abs(np.nansum(sample.female) - np.nansum(sample.male)) < 0.1 * np.nansum(sample.male)
    return bool(wording.heading != UNNAMED or varies or is_even)


def _share_of(named: Concept | None) -> Concept | None:
    return named if named and named.form in ("proportion", "rate", "per_1000") else None


def _people(phrase: Phrase) -> People | None:
    if not phrase.ages and phrase.has("tertiary"):
        return "adults"
    if not phrase.ages or phrase.has("marriage", "early_marriage", "life_expectancy", "mean_schooling"):
        return None
    young, old = phrase.ages
    if old - young == 1 and not phrase.has("age", "years"):
        return None
    return "children" if old <= 19 else "adults" if young >= 15 else "all"


def _suggestion(wording: Wording, figures: DescribedSample) -> Concept | None:
    """What a part of the heading names or, for a column with no subject, a part of a title or file's name."""
    said = [figures.phrase]
    if not figures.phrase.has_subject:
        stem = PurePath(wording.file_name).stem
        said += map(best_phrase, (*wording.titles, stem))
    hinted = next(filter(None, map(hinted_concept, said)), None)
    return hinted if hinted and figures.fit(hinted) else None
