"""Decides each indicator's kind, and with it the value, weight and sample size of every figure."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from subnat_gdi.arrays import Array, any_known, divide, fill, unless_blank
from subnat_gdi.concepts.catalogue import Form
from subnat_gdi.concepts.meaning import Meaning
from subnat_gdi.concepts.recognition import Recognition
from subnat_gdi.concepts.titles import best_phrase
from subnat_gdi.concepts.wording import UNNAMED
from subnat_gdi.errors import InputError
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message, Notes, Remedy, Words
from subnat_gdi.panel import samples
from subnat_gdi.panel.figures import NO_DOUBT, Figures, Reported
from subnat_gdi.panel.model import Indicator, Measure, Method
from subnat_gdi.panel.table_figures import Locate
from subnat_gdi.study import IndicatorSettings, Kind
from subnat_gdi.text.vocabulary import stated_base

ASSUMED_DESIGN_EFFECT = 2
COUNTED_FORMS = ("count", "share_of_total")
# No gross ratio, in percent, comes near this.
_HIGHEST_GROSS_RATIO = 300
_A_HAIR_OVER_ONE = 1 + 1e-9
# A published rate may rest on a slightly different denominator from its published count.
_COUNTS_TOLERANCE = 0.01
# Head counts grow about in step with the population, and pay or scores hardly at all.
_LEAST_SLOPE, _LEAST_T = 0.5, 3


@dataclass(frozen=True)
class Given:
    """An indicator as the tables and the study give it. `is_percent` is whether its cells say so."""

    name: str
    sides: dict[str, Reported]
    settings: IndicatorSettings
    is_percent: bool = False
    meaning: Meaning = field(default_factory=Meaning)
    found: Recognition = field(default_factory=Recognition)

    @property
    def has_values(self) -> bool:
        return any(any_known(side.value) for side in self.sides.values())

    @property
    def has_counts(self) -> bool:
        return any(any_known(side.count) for side in self.sides.values())

    @property
    def has_populations(self) -> bool:
        return any(any_known(side.population) for side in self.sides.values())

    @property
    def has_samples(self) -> bool:
        return any(any_known(side.n) for side in self.sides.values())

    @property
    def has_errors(self) -> bool:
        return any(any_known(side.se) or any_known(side.moe) for side in self.sides.values())

    @property
    def is_counted_out_of(self) -> bool:
        return self.has_counts and self.has_populations

    @property
    def base_in_name(self) -> int | None:
        """The 1,000 or 100,000 that its name says it is out of."""
        base = stated_base(self.name)
        return base if base and base > 100 else None

    def remedy(self, label: Message, **changes: object) -> Remedy:
        return Remedy(label, {("indicator", self.name, key): value for key, value in changes.items()})


def kind_of_form(
    form: Form, highest: float, kind: str | None, per: int | None
) -> tuple[str | None, int | None]:
    """The kind and base of an indicator whose concept is stated, given those that its own words show."""
    if form == "proportion" and highest <= (per or 100):
        return "proportion", per or (1 if highest <= 1 else 100)
    if form == "per_1000":
        return "rate", per or 1000
    if form == "count":
        return "count", None
    return (None if kind == "count" and form not in COUNTED_FORMS else kind), per


def follows_population(sides: dict[str, Reported]) -> bool:
    """Whether figures are head counts, whatever their heading.

    1. They are whole numbers, too high for percentages, with no sample size or error.
    2. None passes the population of its own sex.
    3. In logarithms, they grow at least half as fast as that population, and by more than chance.
    """
    sexes = [sides[side] for side in SEXES if side in sides]
    if len(sexes) < len(SEXES) or any(any_known(own.n) or any_known(own.se) for own in sexes):
        return False
    if not max(np.nanmax(own.value, initial=0) for own in sexes) > 100:
        return False
    return all(_grows_with(own.value, fill(own.population, own.people)) for own in sexes)


def _grows_with(values: Array, people: Array) -> bool:
    known = (values > 0) & (people > 0)
    if known.sum() < 3 or (values % 1 > 0).any() or (values < 0).any() or (values > people).any():
        return False
    (xx, xy), (_, yy) = np.cov(np.log(people[known]), np.log(values[known]))
    return bool(xy > _LEAST_SLOPE * xx and xy**2 * (known.sum() - 2) > _LEAST_T**2 * (xx * yy - xy**2))


def measure_of(given: Given, locate: Locate, notes: Notes) -> Measure:
    """The indicator's kind, and its figures in that kind's terms."""
    indicator = _indicator(given, given.settings.kind or _infer_kind(given, locate, notes))
    assumed = ASSUMED_DESIGN_EFFECT if indicator.design_effect_assumed else 1
    design_effect = given.settings.design_effect or assumed
    if design_effect == 1 and not given.has_errors:
        if given.has_samples and indicator.method != "fieller":
            notes.assume(Message("kind.samples_at_face_value"))
        elif given.has_counts and indicator.method != "fieller":
            notes.assume(Message("kind.full_count"))
    sides = {
        side: _figures(reported, indicator, given.settings.multiply, design_effect)
        for side, reported in given.sides.items()
    }
    for side, figures in sides.items():
        _refuse_past_the_whole(given, figures, indicator, locate)
        _tell_values_overruled(given, given.sides[side], figures, locate, notes)
    return Measure(indicator, sides, found=given.found)


def _indicator(given: Given, kind: Kind) -> Indicator:
    # The members of a council are no sample of anything.
    is_whole = given.meaning.form == "share_of_total" and not (given.has_samples or given.has_errors)
    settings, method = given.settings, "fieller" if is_whole else _method(kind, given.has_errors)
    is_share = kind in ("proportion", "rate") or given.is_counted_out_of
    per = settings.per or ((given.base_in_name or 100) if is_share else 1)
    lacks_design = settings.cluster_survey and not settings.design_effect and not given.has_errors
    return Indicator(
        name=given.name,
        label=settings.label or _label(given),
        kind=kind,
        method=method,
        per=per,
        unit=settings.unit or ("%" if per == 100 else ""),
        meaning=given.meaning,
        full_count=settings.full_count or is_whole,
        adequacy=settings.adequacy,
        design_effect_assumed=lacks_design and method != "fieller",
    )


def _label(given: Given) -> Words:
    """Its file's words for it or, if there are none, its concept's. A code is kept as it is written."""
    name = given.found.name if given.found.name not in ("", UNNAMED) else given.name
    if given.meaning.concept and (name == UNNAMED or (given.settings.concept and _is_bare(name))):
        return Message("name.capital", words=Message(f"concept.{given.meaning.concept}"))
    if name.isupper() and " " not in name and any(map(str.isdigit, name)):
        return name
    spaced = re.sub(r"(?<=\d)_(?=\d)", "–", name).replace("_", " ")
    return spaced[:1].upper() + spaced[1:]


def _is_bare(name: str) -> bool:
    """Whether a name is only a word such as "Rate"."""
    phrase = best_phrase(name)
    return not phrase.has_subject and not phrase.ages and len(phrase.terms) == 1


def _method(kind: Kind, has_errors: bool) -> Method:
    if kind == "proportion":
        return "koopman"
    return "poisson" if kind in ("count", "rate") and not has_errors else "fieller"


def _infer_kind(given: Given, locate: Locate, notes: Notes) -> Kind:
    if given.has_counts and not given.has_populations and not given.has_values:
        return "count"
    if given.base_in_name and not given.settings.per:
        return "rate"
    if not (given.is_counted_out_of or given.has_samples or given.is_percent or given.settings.per):
        return "amount"
    per = given.settings.per or 100
    for side in (given.sides[side] for side in SEXES if side in given.sides):
        share = fill(divide(side.count, side.population), side.value * given.settings.multiply / per)
        highest = np.nanmax(share, initial=0)
        if highest * 100 > _HIGHEST_GROSS_RATIO and not given.has_counts:
            at, place = locate(side, share == highest), locate.place(share == highest)
            notes.warn(
                Message("kind.taken_as_amount", at=at, name=given.name, place=place, value=highest * per)
            )
            return "amount"
        if highest > _A_HAIR_OVER_ONE:
            at, place = locate(side, share > _A_HAIR_OVER_ONE), locate.place(share > _A_HAIR_OVER_ONE)
            remedies = [given.remedy(Message("kind.is_gross_ratio"), kind="rate")]
            notes.warn(
                Message("kind.taken_as_rate", at=at, remedies=remedies, name=given.name, place=place, per=per)
            )
            return "rate"
    return "proportion"


def _figures(given: Reported, indicator: Indicator, multiply: float, design_effect: float) -> Figures:
    counted = (
        given.count if indicator.kind == "count" else indicator.per * divide(given.count, given.population)
    )
    value = fill(counted, given.value * multiply)
    is_exact = np.isfinite(counted) | (indicator.kind == "count")
    error = samples.standard_error(given, indicator, multiply)
    is_rounded = np.isfinite(value) & ~is_exact
    figures = Figures(
        value=value,
        population=unless_blank(fill(given.population, given.people)),
        step=np.where(is_exact, 0, given.step * multiply) if is_rounded.any() else np.asarray(0.0),
        degrees_of_freedom=samples.degrees_of_freedom(given),
        records=given.records,
        published_ratio=given.published_ratio,
        mark=given.mark,
        doubt=given.doubt,
        given=given.given,
        series_break=given.series_break,
        copied=given.copied,
        table=given.table,
        row=given.row,
    )
    if indicator.method == "fieller":
        figures = replace(figures, se=unless_blank(error))
    else:
        size = samples.effective_sample(given, value, error, indicator, design_effect)
        figures = replace(figures, n=unless_blank(size))
    return figures.doubted((given.population == 0) & np.isnan(value), Message("kind.mark_nobody"), NO_DOUBT)


def _refuse_past_the_whole(given: Given, figures: Figures, indicator: Indicator, locate: Locate) -> None:
    over: Array = figures.value > indicator.per * _A_HAIR_OVER_ONE
    if indicator.kind == "proportion" and over.any():
        problem = Message(
            "kind.over_the_whole",
            at=locate(figures, over),
            remedies=[given.remedy(Message("kind.is_gross_ratio"), kind="rate")],
            name=given.name,
            place=locate.place(over),
            value=figures.value[over][0],
            per=indicator.per,
        )
        raise InputError(problem)


def _tell_values_overruled(
    given: Given, reported: Reported, figures: Figures, locate: Locate, notes: Notes
) -> None:
    """Counts are exact, so they overrule a printed value; one that they do not bear out is told."""
    if not (any_known(reported.count) and any_known(reported.value)):
        return
    printed = reported.value * given.settings.multiply
    slack = fill(reported.step, 0) * given.settings.multiply + _COUNTS_TOLERANCE * figures.value
    differ = np.abs(printed - figures.value) > slack
    if differ.any():
        overruled = Message(
            "kind.counts_disagree",
            at=locate(figures, differ),
            name=given.name,
            place=locate.place(differ),
            printed=printed[differ][0],
            counted=figures.value[differ][0],
            count=int(differ.sum()),
        )
        notes.warn(overruled)
