"""Takes each indicator from its merged figures to a checked measure, with its meaning and weights."""

from dataclasses import replace

import numpy as np

from subnat_gdi.arrays import any_known, fill
from subnat_gdi.concepts.catalogue import catalogue
from subnat_gdi.concepts.meaning import Meaning, decide, meaning_of
from subnat_gdi.concepts.recognition import Recognition
from subnat_gdi.errors import InputError
from subnat_gdi.indices.development import INPUTS
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message, Notes
from subnat_gdi.panel import sanity
from subnat_gdi.panel.false_zeros import without_false_zeros
from subnat_gdi.panel.figures import Reported
from subnat_gdi.panel.indicator_names import Identity
from subnat_gdi.panel.kinds import COUNTED_FORMS, Given, follows_population, kind_of_form, measure_of
from subnat_gdi.panel.merge import BySide, Merger, people_by_side
from subnat_gdi.panel.model import Denominator, Measure, Panel
from subnat_gdi.panel.ratios import as_female_over_male
from subnat_gdi.panel.summed_rates import ask_about_sums, without_summed_rates
from subnat_gdi.panel.table_figures import Locate
from subnat_gdi.reading.observations import PLAIN, POPULATION, SHARES
from subnat_gdi.study import IndicatorSettings, Study
from subnat_gdi.text.choices import choose
from subnat_gdi.text.names import indicator_key


class MeasureMaker:
    def __init__(
        self, merger: Merger, identities: dict[str, Identity], study: Study, locate: Locate, notes: Notes
    ) -> None:
        self._merger, self._identities = merger, identities
        self._study, self._locate, self._notes = study, locate, notes
        self._denominators = {name: self._named_denominator(name) for name in merger.names}
        self._people: BySide = {}
        self._halved = np.asarray(False)
        if population := merger.merged(POPULATION):
            self._people, self._halved = people_by_side(population)
        if self._halved.any():
            notes.assume(Message("people.halved"))

    def measures(self) -> dict[str, Measure]:
        """Every indicator of the tables, by its name."""
        found = {name: self._measure(name) for name in self._merger.names}
        used = [measure for name, measure in found.items() if _is_used(name, self._study)]
        ask_about_sums(used, self._study, self._locate)
        return found

    def _measure(self, name: str) -> Measure:
        if name == POPULATION:
            people = meaning_of(catalogue()[POPULATION])
            given = Given(name, self._people, IndicatorSettings(kind="count"), meaning=people)
            return measure_of(given, self._locate, self._notes)
        identity, sides = (
            self._identities[indicator_key(name)],
            self._weighted(name, self._merger.merged(name)),
        )
        found, stated = identity.found, self._stated(name)
        is_open = not (found.concept or found.kind or found.money or identity.is_percent)
        if is_open and not (stated.kind or stated.concept or name in PLAIN) and follows_population(sides):
            found = replace(found, concept=catalogue()["head_count"], kind="count")
        is_count = found.concept is not None and found.concept.form == "count"
        if is_count and self._denominators[name] and stated.kind != "count":
            found = Recognition(found.counted, found.suggestion, name=found.name)
            sides = {side: _as_counts(own) for side, own in sides.items()}
        meaning = self._meaning(found, stated)
        if meaning.form == "ratio" and set(sides) == {"total"}:
            sides = {"total": as_female_over_male(name, sides["total"], found, stated)}
            stated = stated.model_copy(update={"kind": "amount", "per": 1})
        settings = self._settings(name, stated, found, meaning, sides)
        given = Given(name, sides, settings, identity.is_percent, meaning, found)
        is_used = _is_used(name, self._study)
        notes = self._notes if is_used else Notes()
        measure = measure_of(given, self._locate, notes)
        indicator = replace(
            measure.indicator,
            denominator=self._denominator(name, sides),
            denominator_name=self._denominators[name],
        )
        measure = replace(measure, indicator=indicator)
        for without in (without_summed_rates, without_false_zeros):
            measure = without(measure, self._study, self._locate, notes)
        if is_used:
            sanity.check(measure, self._study, self._locate, self._notes)
        return _without_empty_years(measure, self._locate.panel)

    def _stated(self, name: str) -> IndicatorSettings:
        """The study's settings, with the direction that the indicator's part in the index shows."""
        stated = self._study.settings_for(name)
        for used, lower_is_better in self._study.gdi.lower_is_better.items():
            if indicator_key(used) == indicator_key(name) and stated.lower_is_better is None:
                stated = stated.model_copy(update={"lower_is_better": lower_is_better})
        return stated

    def _meaning(self, found: Recognition, stated: IndicatorSettings) -> Meaning:
        if stated.kind == "count" and not (found.concept and found.concept.form in COUNTED_FORMS):
            found = replace(found, concept=catalogue()["head_count"])
        of_sexes = self._study.sides.are_sexes
        return decide(
            found, concept=stated.concept, better=stated.better, benchmark=stated.benchmark, of_sexes=of_sexes
        )

    def _settings(
        self, name: str, stated: IndicatorSettings, found: Recognition, meaning: Meaning, sides: BySide
    ) -> IndicatorSettings:
        """The study's own settings, over the kind that the indicator's words, figures and concept show."""
        if name in PLAIN:
            return IndicatorSettings(kind="amount", multiply=stated.multiply)
        kind, per = found.kind, found.per
        if stated.concept and meaning.form and not any(any_known(own.count) for own in sides.values()):
            highest = max(np.nanmax(own.value, initial=0) for own in sides.values()) * stated.multiply
            kind, per = kind_of_form(meaning.form, highest, kind, per)
        if name in self._denominators.values():
            kind = "count"
        per = per if stated.kind in (None, kind) else None
        return stated.model_copy(update={"kind": stated.kind or kind, "per": stated.per or per})

    def _named_denominator(self, name: str) -> str:
        wanted = self._study.settings_for(name).denominator
        named = choose(wanted, self._merger.names, Message("what.denominator")) if wanted else ""
        return "" if named == name else named

    def _weighted(self, name: str, sides: BySide) -> BySide:
        """The sides with a denominator that the study names, and the population to fall back on."""
        if name in SHARES and "male" not in sides and "female" in sides:
            sides = sides | {"male": replace(sides["female"], value=100 - sides["female"].value)}
        sides = self._merger.with_own_people(sides)
        for side in set(sides) & set(self._people):
            sides[side] = replace(sides[side], people=fill(sides[side].people, self._people[side].value))
        named = self._denominators[name]
        if named and named != POPULATION:
            counted = self._merger.merged(named)
            if not all(side in counted for side in SEXES):
                raise InputError(Message("people.denominator_by_sex", name=name, denominator=named))
            for side in set(sides) & set(counted):
                people = fill(counted[side].value, counted[side].count)
                sides[side] = replace(sides[side], population=people, people=np.asarray(np.nan))
        elif named:
            sides = {
                side: replace(own, population=fill(own.people, own.population)) for side, own in sides.items()
            }
        return sides

    def _denominator(self, name: str, sides: BySide) -> Denominator:
        if self._denominators[name]:
            return "named"
        own = next(iter(sides.values()))
        fell_back = np.isfinite(own.value) & np.isnan(own.population) & np.isfinite(own.people)
        has_own = np.isfinite(own.population)
        # A published total without a denominator leaves its units' own in force.
        depth = self._locate.panel.depth
        fell_back &= depth >= depth[has_own].max(initial=0)
        if fell_back.any():
            return "half_population" if (fell_back & self._halved).any() else "population"
        return "own" if has_own.any() else ""


def _as_counts(figures: Reported) -> Reported:
    """Head counts as the numerators of a share."""
    return replace(figures, count=fill(figures.count, figures.value), value=np.full(len(figures), np.nan))


def _is_used(name: str, study: Study) -> bool:
    """Whether an indicator bears on the results. A large file's others need no warnings."""
    if not study.only or study.indices:
        return True
    proxies = [proxy for _, proxy in study.gdi.estimate or () if proxy]
    wanted = [
        *study.only,
        *proxies,
        *study.gdi.lower_is_better,
        *INPUTS,
        *PLAIN,
        "wage",
        "labour_participation",
    ]
    return indicator_key(name) in map(indicator_key, wanted)


def _without_empty_years(measure: Measure, panel: Panel) -> Measure:
    """A year in which an indicator was not collected at all is not a year of missing values."""
    year = panel.cells["year"].cat.codes.to_numpy()
    has_value = np.any([np.isfinite(side.value) for side in measure.sides.values()], axis=0)
    collected = np.isin(year, np.unique(year[has_value])) | ~has_value.any()
    return measure.with_sides(
        {name: replace(side, given=side.given & collected) for name, side in measure.sides.items()}
    )
