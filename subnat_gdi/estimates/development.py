"""The GDI of every cell, with its interval, grade, and the dimension behind its gap."""

from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, categorical, divide, fill, flagged_names, log
from subnat_gdi.concepts.benchmarks import EQUALITY
from subnat_gdi.concepts.meaning import Meaning
from subnat_gdi.estimates.caveats import with_caveats
from subnat_gdi.estimates.comparison import GDI, Comparison, GdiParts
from subnat_gdi.estimates.input_names import input_label, side_of_input
from subnat_gdi.estimates.intervals import critical_values
from subnat_gdi.estimates.parity import compare, standard_error
from subnat_gdi.estimates.pooling import coverage
from subnat_gdi.estimates.stability import (
    Rule,
    cluster_rules,
    figure_rules,
    grade,
    origin_rules,
    variation_rules,
)
from subnat_gdi.indices import development
from subnat_gdi.indices.development import DIMENSIONS, Adaptation, Goalposts, InputRange
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message
from subnat_gdi.panel.figures import ORIGINS, Figures
from subnat_gdi.panel.model import Indicator, Measure, Panel
from subnat_gdi.study import Study
from subnat_gdi.text.choices import choose

_WIDEST_LOG_REACH = 50


def adaptation_of(panel: Panel, study: Study) -> Adaptation:
    """The scales of the dimensions that the study builds from its own indicators."""
    by_sex = [name for name in panel.measures if panel.has_by_sex(name)]
    return {
        dimension: [
            InputRange(
                choose(c.indicator, by_sex, Message("what.indicator")), c.worst, c.best, c.weight, c.log
            )
            for c in components
        ]
        for dimension, components in study.gdi.dimensions
        if components
    }


def input_names(adaptation: Adaptation) -> list[str]:
    """The indicators that the index is built from."""
    every_scale = chain(*development.scales("total", Goalposts(), adaptation).values())
    return list(dict.fromkeys(scale.name for scale in every_scale))


class _Side:
    """One side's inputs, and the HDI that they make."""

    def __init__(self, side: str, panel: Panel, goalposts: Goalposts, adaptation: Adaptation) -> None:
        self.inputs: dict[str, Figures] = {}
        for name in input_names(adaptation):
            figures = panel.figures(name, side)
            self.inputs[name] = replace(figures, se=standard_error(figures, panel.measures[name].indicator))
        self.values = {name: figures.value for name, figures in self.inputs.items()}
        self.dimensions = development.dimensions(self.values, side, goalposts, adaptation)
        self.hdi = development.hdi(self.dimensions, goalposts)
        self.slopes = development.slopes(self.values, side, goalposts, adaptation)
        self.capped = development.capped(self.values, side, goalposts, adaptation)
        # How far one standard error of each input moves ln HDI, a row an input.
        self.sampling = np.array([self._moved(name, one.se) for name, one in self.inputs.items()])
        self.model = np.array([self._moved(name, one.model_error) for name, one in self.inputs.items()])
        self.shared = np.array([self._moved(name, one.shared_error) for name, one in self.inputs.items()])
        self.cv = np.sqrt(np.nansum(np.square([self.sampling, self.model, self.shared]), axis=(0, 1)))

    def _moved(self, name: str, error: Array) -> Array:
        return np.where(self.slopes[name] == 0, 0, self.slopes[name] * error)

    def as_figures(self, covered: Array, precise: Array) -> Figures:
        inputs = list(self.inputs.values())
        return Figures(
            value=self.hdi,
            se=np.where(precise, self.hdi * self.cv, np.nan),
            population=np.fmax.reduce([one.population for one in inputs]),
            step=self.hdi
            * np.nansum([abs(self.slopes[name]) * one.step for name, one in self.inputs.items()], axis=0),
            degrees_of_freedom=np.min([one.degrees_of_freedom for one in inputs], axis=0),
            origin=np.max([one.origin for one in inputs], axis=0),
            given=np.any([one.given for one in inputs], axis=0),
            pooled=np.any([one.pooled for one in inputs], axis=0),
            series_break=np.any([one.series_break for one in inputs], axis=0),
            copied=np.any([one.copied for one in inputs], axis=0),
            members=np.nansum([one.members for one in inputs], axis=0),
            covered=covered,
            full=np.asarray(1.0),
        )


@dataclass(frozen=True)
class _Uncertainty:
    """The variance of ln GDI. `complete` is whether every input that matters has a standard error."""

    own: Array
    total: Array
    complete: Array
    precise: Array


def _uncertainty(female: _Side, male: _Side, ratio: Array) -> _Uncertainty:
    covariance = np.nansum(
        [female.slopes[name] * male.slopes[name] * one.covariance for name, one in female.inputs.items()],
        axis=0,
    )
    sampling = np.nansum(female.sampling**2, axis=0) + np.nansum(male.sampling**2, axis=0) - 2 * covariance
    model = np.nansum((female.model - male.model) ** 2, axis=0)
    shared = np.nansum((female.shared - male.shared) ** 2, axis=0)
    inputs = [*female.inputs.values(), *male.inputs.values()]
    has_sampling_error = np.any([np.isfinite(one.se) for one in inputs], axis=0)
    known = (has_sampling_error | (model > 0)) & (ratio > 0)
    complete = known & np.isfinite(female.sampling + male.sampling).all(0)
    own = np.where(known, np.maximum(sampling, 0) + model, np.nan)
    # Where a model's error is known, a test with it misleads less than a verdict on point estimates.
    return _Uncertainty(own, own + shared, complete, complete | (known & (model > 0)))


def compare_development(panel: Panel, study: Study) -> Comparison:
    """The GDI, or the study's adapted index, for every cell."""
    adaptation = adaptation_of(panel, study)
    female, male = (_Side(side, panel, study.goalposts, adaptation) for side in SEXES)
    ratio = divide(female.hdi, male.hdi)
    variance = _uncertainty(female, male, ratio)
    covered = np.fmin.reduce([coverage([female.inputs[name], male.inputs[name]]) for name in female.inputs])
    covered[np.any([one.covered == 0 for one in female.inputs.values()], axis=0)] = 0
    top, bottom = (side.as_figures(covered, variance.precise) for side in (female, male))
    if study.gdi.combines_indicators and np.isfinite(ratio).any():
        # A year or group that only some of the tables have is not one of missing values.
        has_index = np.isin(panel.layer, np.unique(panel.layer[np.isfinite(ratio)]))
        top, bottom = (replace(side, given=side.given & has_index) for side in (top, bottom))
    freedom = np.minimum(top.degrees_of_freedom, bottom.degrees_of_freedom)
    precise = variance.precise & (freedom > 0)
    rules = [
        *_population_rules(top, bottom, study),
        *_rules(female, male, variance, study),
        *cluster_rules(freedom, study.thresholds),
    ]
    stability, reason = grade(rules, precise)
    reach = critical_values(freedom) * np.sqrt(variance.total)
    comparison = Comparison(
        indicator=_indicator(study, bool(adaptation)),
        band=study.thresholds.gdi_band,
        female=top,
        male=bottom,
        ratio=ratio,
        low=ratio * np.exp(-reach),
        high=ratio * np.exp(np.minimum(reach, _WIDEST_LOG_REACH)),
        stability=stability,
        reason=reason,
        marks=categorical(np.full(len(ratio), -1), []),
        precise=precise,
        testable=precise & (stability != "unstable"),
        log_ratio=log(ratio),
        log_variance=np.where(precise, variance.total, np.nan),
        own_log_variance=np.where(precise, variance.own, np.nan),
        development=_parts(female, male, ratio, adaptation, study),
    )
    return with_caveats(comparison, female.inputs, panel, study)


def compare_hdis(hdi: Measure, study: Study) -> Comparison:
    """The GDI from an HDI that is published for each sex. Its dimensions are not known."""
    return replace(
        compare(hdi, study.sides, study.thresholds),
        indicator=replace(_indicator(study, is_adapted=False), method=hdi.indicator.method),
        band=study.thresholds.gdi_band,
        caveats=[Message("gdi.from_hdis", label=hdi.indicator.label)],
    )


def _indicator(study: Study, is_adapted: bool) -> Indicator:
    label = study.sides.index_label(GDI)
    return Indicator(
        GDI,
        Message("adapted.label", index=label) if is_adapted else label,
        method="log",
        meaning=Meaning("gdi", "higher", EQUALITY, "ratio", "index", "adults"),
        adequacy=study.gdi.adequacy,
        denominator="own",
    )


def _population_rules(female: Figures, male: Figures, study: Study) -> list[Rule]:
    size, rules = study.thresholds.gdi_population, []
    for side, figures in zip(SEXES, (female, male), strict=True):
        reason = Message("reason.few_people", side=study.sides.label(side), size=size)
        rules.append(Rule("unstable", figures.population <= size, reason))
    return rules


def _rules(female: _Side, male: _Side, variance: _Uncertainty, study: Study) -> list[Rule]:
    sides, limits = study.sides, study.thresholds
    top, bottom = sides.label("female"), sides.label("male")
    named = [
        (figures, side_of_input(name, side, sides))
        for side, own in zip(SEXES, (female, male), strict=True)
        for name, figures in own.inputs.items()
    ]
    is_low = np.min(list(male.dimensions.values()), axis=0) < limits.low_dimension
    return [
        *chain(*(figure_rules(figures, what) for figures, what in named)),
        Rule("undefined", male.hdi == 0, Message("reason.zero_hdi_denominator", side=bottom)),
        *variation_rules(female.cv, male.cv, sides, limits),
        Rule("caution", female.hdi == 0, Message("reason.zero_hdi", side=top)),
        Rule("caution", is_low, Message("reason.low_dimension", side=bottom, limit=limits.low_dimension)),
        # These often hold for every place, so they come after what is particular to one.
        *chain(*(origin_rules(figures, what) for figures, what in named)),
        Rule("caution", np.isfinite(variance.own) & ~variance.complete, Message("reason.partial_errors")),
    ]


def _parts(female: _Side, male: _Side, ratio: Array, adaptation: Adaptation, study: Study) -> GdiParts:
    both = dict(zip(SEXES, (female, male), strict=True))
    contributions = {
        name: power * log(divide(female.dimensions[name], male.dimensions[name]))
        for name, power in study.goalposts.exponents.items()
    }
    pull = np.array(list(contributions.values())) * np.sign(ratio - 1)
    has_driver = np.isfinite(pull).all(0) & (ratio != 1)
    driver = np.argmax(fill(pull, 0), axis=0)
    if_closed = {name: ratio / np.exp(share) for name, share in contributions.items()}
    capped = {
        f"{name}_{study.sides.key(side)}": past
        for side, own in both.items()
        for name, past in own.capped.items()
    }
    return GdiParts(
        group=development.group(ratio, study.thresholds.gdi_groups),
        inputs={side: own.values for side, own in both.items()},
        input_labels={name: input_label(name) for name in female.inputs},
        dimensions={side: own.dimensions for side, own in both.items()},
        contributions=contributions,
        driver=pd.Categorical.from_codes(np.where(has_driver, driver, -1), DIMENSIONS),
        if_closed=if_closed,
        if_driver_closed=np.where(has_driver, np.choose(driver, list(if_closed.values())), np.nan),
        capped=flagged_names(capped),
        origins={name: _origins(figures, male.inputs[name]) for name, figures in female.inputs.items()},
        adaptation=adaptation,
    )


def _origins(female: Figures, male: Figures) -> pd.Categorical:
    codes = np.where(np.isfinite(female.value + male.value), np.maximum(female.origin, male.origin), -1)
    return pd.Categorical.from_codes(codes, ORIGINS)
