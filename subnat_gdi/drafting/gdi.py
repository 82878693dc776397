"""Which of the GDI's inputs a study has, which can be estimated from what, and which are missing."""

from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal

import numpy as np

from subnat_gdi.arrays import Array, any_known
from subnat_gdi.estimates.input_names import input_label
from subnat_gdi.estimates.inputs import standing_for
from subnat_gdi.estimates.modelling import in_other_years
from subnat_gdi.indices.development import Goalposts, scales
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message, Remedy
from subnat_gdi.panel.figures import MODELLED
from subnat_gdi.panel.model import Panel
from subnat_gdi.study import Study

State = Literal["found", "estimated", "can_estimate", "missing"]
# The concepts that can stand for each input, the best first.
_PROXIES = {
    "life_expectancy": ("under_five_mortality", "infant_mortality"),
    "mean_schooling": ("completion", "literacy", "illiteracy"),
    "expected_schooling": ("attendance", "gross_enrolment", "out_of_school"),
    "income": ("labour_participation", "employment"),
}
_MOST_PROXIES = 4


@dataclass(frozen=True)
class InputStatus:
    """One input of the GDI. The message's remedies are the ways to fill it, the best first."""

    name: str
    state: State
    message: Message

    @property
    def is_of_other_years(self) -> bool:
        """Whether the larger places' figures are for other years than the proxy."""
        return self.message.code == "gdi_status.but"


def gdi_inputs(panel: Panel, study: Study) -> list[InputStatus]:
    """The state of each input that the study's index takes from UNDP's formula.

    Parameters
    ----------
    panel
        The study's tables, as `read_panel` gives them or as they stand in an outcome.
    study
        Its settings, which may already say how to estimate some inputs.
    """
    undp = scales("total", Goalposts())
    kept = chain(*(undp[dimension] for dimension, components in study.gdi.dimensions if not components))
    return [_status(scale.name, panel, study) for scale in kept]


def settings_to_estimate(statuses: list[InputStatus]) -> dict[tuple[str, ...], Any]:
    """The settings that give a GDI by the best way to fill each input; none if one cannot be filled."""
    if any(status.state == "missing" for status in statuses):
        return {}
    settings: dict[tuple[str, ...], Any] = {}
    for status in (status for status in statuses if status.state == "can_estimate"):
        for path, value in status.message.remedies[0].changes:
            settings[path] = (
                list(dict.fromkeys([*settings.get(path, []), *value])) if isinstance(value, list) else value
            )
    return settings


def _status(name: str, panel: Panel, study: Study) -> InputStatus:
    label, is_unit = input_label(name), panel.depth == len(panel.levels) - 1
    names = [name, *(one.indicator.name for one in standing_for(name, panel, study))]
    measured = np.any([_measured(own, panel) for own in names], axis=0)
    if proxy := getattr(study.gdi.estimate, name, None):
        return InputStatus(name, "estimated", Message("gdi_status.estimated", input=label, proxy=proxy))
    if (measured & is_unit).any() or (name == "income" and _has_own_wage_bill(panel, is_unit)):
        return InputStatus(name, "found", Message("gdi_status.found", input=label))
    if name in study.gdi.stand_in_from_parent:
        return InputStatus(name, "estimated", Message("gdi_status.borrowed", input=label))

    proxies = proxies_for(name, panel)
    has_anchor = bool(measured.any()) or (name == "income" and _has_income_and_wages(panel, study))
    usable = proxies if has_anchor or name == "life_expectancy" else []
    remedies = [
        Remedy(Message("gdi_status.estimate_from", proxy=p), {("gdi", "estimate", name): p}) for p in usable
    ]
    if measured.any():
        borrowed = [*study.gdi.stand_in_from_parent, name]
        remedies.append(Remedy(Message("gdi.borrow"), {"gdi.stand_in_from_parent": borrowed}))
    if usable:
        message = Message("gdi_status.can_estimate", remedies=remedies, input=label, proxy=usable[0])
        if years := in_other_years(name, _measured(usable[0], panel) & is_unit, panel):
            message = Message(
                "gdi_status.but", remedies=remedies, status=Message(message.code, **message.values), but=years
            )
        return InputStatus(name, "can_estimate", message)
    if remedies:
        return InputStatus(
            name, "can_estimate", Message("gdi_status.can_borrow", remedies=remedies, input=label)
        )
    if proxies:
        return InputStatus(name, "missing", Message("gdi_status.needs_anchor", input=label, proxy=proxies[0]))
    return InputStatus(name, "missing", Message(f"gdi_status.missing.{name}"))


def _measured(name: str, panel: Panel) -> Array:
    female, male = (panel.figures(name, side) for side in SEXES)
    return np.isfinite(female.value + male.value) & (female.origin < MODELLED) & ~female.pooled


def _has_own_wage_bill(panel: Panel, is_unit: Array) -> bool:
    def units_have(plain: str, by_sex: str = "") -> bool:
        return any_known(panel.figures(plain, "total").value[is_unit]) or bool(
            _measured(by_sex, panel)[is_unit].any()
        )

    return (
        units_have("gni_per_capita")
        and units_have("wage_ratio", "wage")
        and units_have("labour_share_female", "labour_participation")
    )


def _has_income_and_wages(panel: Panel, study: Study) -> bool:
    has_wages = "wage_ratio" in panel.measures or panel.has_by_sex("wage") or study.gdi.stand_in_wage_ratio
    return "gni_per_capita" in panel.measures and bool(has_wages)


def proxies_for(name: str, panel: Panel) -> list[str]:
    """The units' indicators that can stand for an input, the best first."""
    ranked, is_unit = [], panel.depth == len(panel.levels) - 1
    for candidate, measure in panel.measures.items():
        counted = measure.found.counted if name == "income" else None
        concept = counted.name if counted else measure.indicator.meaning.concept
        if concept in _PROXIES[name] and _measured(candidate, panel)[is_unit].any():
            ranked.append((_PROXIES[name].index(concept), len(candidate), candidate))
    return [candidate for *_, candidate in sorted(ranked)[:_MOST_PROXIES]]
