"""How the Gender Development Index is made, and for how many places."""

from dataclasses import replace
from typing import Any

import numpy as np

from subnat_gdi.app.controls import Changes, Control, Input, at_once, button, choice, form, menu
from subnat_gdi.app.examination import Examination
from subnat_gdi.app.screens.meaning import section_of
from subnat_gdi.app.screens.where import Where
from subnat_gdi.app.screens.whole_table import year_of
from subnat_gdi.drafting.gdi import InputStatus, gdi_inputs, proxies_for, settings_to_estimate
from subnat_gdi.drafting.roles import Roles
from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.estimates.input_names import input_label
from subnat_gdi.estimates.inputs import standing_for
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import counted
from subnat_gdi.outcome import Outcome
from subnat_gdi.panel.model import Panel
from subnat_gdi.study import Study
from subnat_gdi.study.indicators import Component
from subnat_gdi.study.methods import NO_GDI, PPP_DOLLARS, bundled_methods

_HDI = "hdi"


def view(found: Examination, where: Where) -> dict[str, Any]:
    outcome, study = found.outcome, found.study
    if not outcome:
        return {}
    panel, statuses = outcome.panel, gdi_inputs(outcome.panel, study)
    names = [name for name, one in panel.measures.items() if one.by_sex and not one.is_copy]
    estimating, gdi = settings_to_estimate(statuses), outcome.comparisons.get(GDI)
    years = [
        (label, year_of(Roles(own[0]), n))
        for n, (label, own) in enumerate(zip(found.labels, found.readings, strict=True))
        if own
    ]
    return {
        "reach": _reach(outcome, study),
        "method": _method(study),
        "hdi": None if gdi and gdi.development else _from_hdis(names, panel, study),
        "estimate": button(Message("app.gdi.estimate_rest"), estimating).called("estimate")
        if estimating
        else None,
        "inputs": [(_said(status), _source(status, names, panel, study)) for status in statuses],
        "years_differ": any(status.is_of_other_years for status in statuses),
        "years": years if len(years) > 1 else [],
        "dimensions": [_dimension(name, components, names) for name, components in study.gdi.dimensions],
        "is_adapted": any(components for _, components in study.gdi.dimensions),
    }


def _said(status: InputStatus) -> Message:
    """That the years differ is said once, beside their controls."""
    return status.message.values["status"] if status.is_of_other_years else status.message


def _reach(outcome: Outcome, study: Study) -> Message:
    """Of the lowest level's places, how many have an index, in the latest year in which any has."""
    panel, gdi = outcome.panel, outcome.comparisons.get(GDI)
    if gdi is None or not (is_made := np.isfinite(gdi.ratio) & (panel.depth > 0)).any():
        return Message("app.gdi.none_wanted" if study.gdi.method == NO_GDI else "app.gdi.not_made")
    depth, years = panel.unit_depth(is_made), panel.cells["year"].cat.codes.to_numpy()
    is_made &= panel.depth == depth
    year = years[is_made].max()
    places = counted(int((panel.places["depth"] == depth).sum()), panel.nouns[depth])
    total = Message("name.dated", what=places, details=[panel.years[year]]) if panel.years[year] else places
    return Message("app.gdi.made_for", made=len(set(panel.place[is_made & (years == year)])), total=total)


def _method(study: Study) -> list[Control]:
    methods: dict[str, tuple[Words, Changes]] = {
        key: (method.name, {"gdi.method": key, "gdi.ppp_rate": None})
        for key, method in bundled_methods().items()
    }
    # A report of the index alone goes back to all its indicators.
    others = [name for name in study.only if name != GDI] or None
    methods[NO_GDI] = Message("app.leave_out.gdi"), {"gdi": {"method": NO_GDI}, "only": others and study.only}
    found = [menu("method", Message("app.gdi.method"), methods, study.gdi.method)]
    if study.method.currency == PPP_DOLLARS and study.gdi.method != NO_GDI:
        rate = Input("number", Message("app.gdi.ppp_rate"), study.gdi.ppp_rate)
        found.append(at_once("ppp-rate", {"gdi.ppp_rate": ...}, rate))
    return found


def _source(status: InputStatus, names: list[str], panel: Panel, study: Study) -> Control:
    """Where one input comes from. Each choice takes back the others."""
    name, borrowed = status.name, study.gdi.stand_in_from_parent
    estimate, stand_in = ("gdi", "estimate", name), "gdi.stand_in_from_parent"
    not_borrowed: dict[Any, Any] = {stand_in: [other for other in borrowed if other != name] or None}
    cleared = _unstated(name, names, study) | not_borrowed | {estimate: None}
    options: dict[Any, tuple[Words, Changes]] = {None: (Message("app.gdi.as_found"), cleared)}
    for other in names:
        stating = cleared | {(*section_of(study, other), "concept"): name}
        options["own", other] = Message("gdi.use_input", name=other), stating
    for other in [x for x in dict.fromkeys([*proxies_for(name, panel), *names]) if x != name]:
        estimating = not_borrowed | {estimate: other}
        options["proxy", other] = Message("gdi_status.estimate_from", proxy=other), estimating
    options["borrowed"] = Message("gdi.borrow"), {estimate: None, stand_in: sorted({*borrowed, name})}
    return menu(f"input-{name}", input_label(name), options, _source_in_use(status, panel, study))


def _source_in_use(status: InputStatus, panel: Panel, study: Study) -> Any:
    if proxy := getattr(study.gdi.estimate, status.name, None):
        return "proxy", proxy
    if status.name in study.gdi.stand_in_from_parent:
        return "borrowed"
    used = standing_for(status.name, panel, study) if status.state == "found" else []
    return ("own", used[0].indicator.name) if len(used) == 1 else None


def _from_hdis(names: list[str], panel: Panel, study: Study) -> Control:
    """Without the four inputs, the index is the ratio of an HDI that the tables give for each sex."""
    cleared = _unstated(_HDI, names, study)
    options: dict[Any, tuple[Words, Changes]] = {None: (Message("app.gdi.as_found"), cleared)}
    options |= {name: (name, cleared | {(*section_of(study, name), "concept"): _HDI}) for name in names}
    used = [one.indicator.name for one in standing_for(_HDI, panel, study)]
    return menu("hdi", Message("app.gdi.from_hdis"), options, used[0] if len(used) == 1 else None)


def _unstated(concept: str, names: list[str], study: Study) -> dict[Any, Any]:
    stated = (name for name in names if study.settings_for(name).concept == concept)
    return {(*section_of(study, name), "concept"): None for name in stated}


def _dimension(name: str, components: list[Component], names: list[str]) -> dict[str, Any]:
    path, plain = ("gdi", "dimensions", name), [one.model_dump(exclude_defaults=True) for one in components]
    parts = []
    for number, one in enumerate(components):
        said = Message(
            "app.gdi.component", name=one.indicator, worst=one.worst, best=one.best, weight=one.weight
        )
        parts.append(
            (said, button(Message("app.files.remove"), {path: plain[:number] + plain[number + 1 :] or None}))
        )
    scales = [(False, Message("app.gdi.scale.plain")), (True, Message("app.gdi.scale.log"))]
    adding = form(
        Message("app.gdi.add"),
        {path: [*plain, dict.fromkeys(["indicator", "worst", "best", "weight", "log"], ...)]},
        choice(Message("app.reading.indicator"), ((other, other) for other in names)),
        Input("number", Message("app.gdi.worst")),
        Input("number", Message("app.gdi.best")),
        Input("number", Message("app.gdi.weight"), 1),
        choice(Message("app.gdi.scale"), scales, False),
    )
    return {
        "title": Message(f"app.gdi.dimension.{name}"),
        "parts": parts,
        "adding": replace(adding, name=f"adapt-{name}"),
    }
