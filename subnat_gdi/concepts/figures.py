"""Whether an indicator's figures fit a concept, and what kind of figure they are."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.concepts.catalogue import Concept
from subnat_gdi.concepts.phrases import Phrase

# A few slips of the keyboard do not change what a column is.
_MOST = 0.9
_HIGHEST_BY_FORM = {"rate": 100_000, "per_1000": 1000, "index": 100, "time": 7 * 24 * 60}
_RANGES = {
    "life_expectancy": (35, 100),
    "life_expectancy_at_age": (0, 100),
    "healthy_life_expectancy": (35, 100),
    "mean_schooling": (0, 20),
    "expected_schooling": (0, 25),
    "age_at_marriage": (10, 50),
    "gross_enrolment": (0, 250),
    # Net enrolment passes 100 where the population is a projection.
    "attendance": (0, 125),
}
_OF_WORK = ("labour_participation", "employment", "unemployment")
_AVERAGED = ("amount", "years", "time", "index")
_SHOWS_A_RATE = ("rate", "ratio", "prevalence", "percent", "base", "average", "median")


@dataclass(frozen=True)
class Sample:
    """An indicator's figures, with an entry for each row of its table and NaN where there is none.

    is_percent  whether its cells bear a percent sign
    is_share    whether it is worked out from counts and their populations, or has sample sizes
    is_count    whether the table gives it as counts with no populations
    """

    female: Array
    male: Array
    total: Array
    is_percent: bool = False
    is_share: bool = False
    is_count: bool = False

    @cached_property
    def values(self) -> Array:
        """Both sexes' figures or, failing those, the totals. Zeros often stand for no data."""
        sexes = np.concatenate([self.female, self.male])
        chosen = sexes if np.isfinite(sexes).any() else self.total
        return chosen[np.isfinite(chosen) & (chosen != 0)]

    @cached_property
    def highest(self) -> float:
        return float(self.values.max(initial=0))

    @cached_property
    def are_whole(self) -> bool:
        return bool(len(self.values)) and not (self.values % 1).any() and self.values.min() > 0

    @property
    def has_both_sexes(self) -> bool:
        return bool(np.isfinite(self.female).any() and np.isfinite(self.male).any())

    @property
    def adds_up(self) -> bool:
        """Whether the sexes sum to the total, as counts do and rates do not."""
        known = np.isfinite(self.total) & (self.female > 0) & (self.male > 0)
        both, total = (self.female + self.male)[known], self.total[known]
        return bool(known.any() and (np.abs(both - total) < 0.1 * total).mean() > 0.8)

    @property
    def splits_a_hundred(self) -> bool:
        """Whether these are each sex's share of one whole, and so no rate of either."""
        both = (self.female + self.male)[np.isfinite(self.female + self.male)]
        return len(both) > 2 and bool((np.abs(both - 100) < 0.11).all())

    def lies_within(self, low: float, high: float) -> bool:
        return not len(self.values) or ((self.values >= low) & (self.values <= high)).mean() >= _MOST


@dataclass(frozen=True)
class DescribedSample:
    """A sample with what its words say of it. `base` is the 100, 1,000 or so that they say it is out of."""

    sample: Sample
    phrase: Phrase
    base: int | None

    @property
    def is_said_to_be_a_rate(self) -> bool:
        return bool(self.base) or self.sample.is_share or self.phrase.has(*_SHOWS_A_RATE)

    def count_people(self, concept: Concept | None) -> bool:
        """Whether they are numbers of people, given the concept that the words name."""
        sample, has = self.sample, self.phrase.has
        if sample.is_count:
            return True
        is_measure = has("currency", "ppp", "hours") or (concept and concept.form in _AVERAGED)
        if sample.is_share or sample.is_percent or is_measure or sample.splits_a_hundred:
            return False
        if sample.are_whole and sample.adds_up:
            return True
        if self.is_said_to_be_a_rate or not sample.lies_within(0, np.inf):
            return False
        if concept and (concept.form == "count" or has("thousand", "million")):
            return True
        if not sample.are_whole:
            return False
        is_too_high = concept is not None and sample.highest > (125 if concept.form == "proportion" else 1000)
        return is_too_high or has("count", "counts") or (has("population", "people") and sample.highest > 100)

    def fit(self, concept: Concept) -> bool:
        """Whether figures that are no head counts can be of this concept."""
        sample, form = self.sample, concept.form
        if form == "count" or (form in ("amount", "years") and self.base):
            return False
        if form == "share_of_total":
            return (sample.are_whole and not self.base) or sample.splits_a_hundred or self._is_one_share
        if sample.splits_a_hundred and form not in _AVERAGED:
            return False
        if form in ("rate", "per_1000") and self.phrase.has("counts") and self.base in (None, 100):
            # "Deaths (%)" shares out the deaths.
            return sample.is_share or self.phrase.has("rate")
        highest = (self.base or 100) if form == "proportion" else _HIGHEST_BY_FORM.get(form, np.inf)
        # India's labour surveys give their rates per thousand, and often say so only in a note.
        if concept.name in _OF_WORK and not self.base and sample.are_whole and self.phrase.has("rate"):
            highest = 1000
        if form == "per_1000":
            highest = self.base or highest
        return sample.lies_within(*_RANGES.get(concept.name, (0, highest)))

    @property
    def _is_one_share(self) -> bool:
        both = self.sample.female + self.sample.male
        known = both[np.isfinite(both)]
        return self.sample.lies_within(0, 100) and bool(
            np.isclose(known, 100, atol=1).all() or np.allclose(known, 1, atol=0.01)
        )

    def kind(self, concept: Concept | None) -> tuple[str | None, int | None]:
        """Their kind and what they are out of, where the words or figures show it."""
        sample, form = self.sample, concept.form if concept else None
        if form == "per_1000":
            return "rate", self.base or (1 if sample.highest < 1 and not sample.is_share else 1000)
        if concept and concept.name == "gross_enrolment":
            return "rate", self.base or (100 if sample.highest > 2.5 or sample.is_share else 1)
        if self.phrase.has("median") and (form in _AVERAGED or not (sample.is_share or self.base or form)):
            return "median", None
        if form in _AVERAGED:
            return "amount", None
        if sample.is_share:
            return "amount" if not form and self._names_a_unit else None, None
        if form == "share_of_total" and not self.base and not sample.splits_a_hundred and sample.are_whole:
            return "count", None
        if self.base and self.base > 100:
            return ("rate", self.base) if concept else (None, None)
        if form not in ("proportion", "share_of_total"):
            return ("proportion", None) if self.base and 1 < sample.highest <= 100 else (None, None)
        if sample.highest > 100:
            return ("rate", 100) if concept and concept.name == "attendance" else (None, None)
        return "proportion", 100 if self._is_in_percent(concept) else 1

    @property
    def _names_a_unit(self) -> bool:
        """Whether the words are of hours, years, money or a mean, and none of them is of a share."""
        has = self.phrase.has
        is_a_share = (
            self.base or self.sample.is_percent or has("rate", "ratio", "prevalence", "under", "at_least")
        )
        # Years are the unit in "Years at school" and "Schooling (years)", not in "in the last 5 years".
        units = [term for at, term in enumerate(self.phrase.terms) if at == 0 or term.is_bracketed]
        is_in_years = any("years" in term.roles and len(term.spelt) > 1 for term in units)
        return not is_a_share and (
            has("hours", "currency", "average") or (is_in_years and not self.phrase.ages)
        )

    def _is_in_percent(self, concept: Concept | None) -> bool:
        """Figures up to 1 are fractions, unless they are of a harm, which can be as rare as that."""
        sample = self.sample
        if sample.is_percent or sample.highest > 1 or not sample.highest:
            return True
        has_one_decimal = np.allclose(sample.values, sample.values.round(1))
        return concept is not None and concept.better == "lower" and bool(self.base or has_one_decimal)
