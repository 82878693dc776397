"""The shortlist and the budget."""

import re
from dataclasses import replace
from typing import Any, get_args

import numpy as np

from subnat_gdi.app.controls import Control, Input, Options, at_once, button, choice
from subnat_gdi.app.examination import Examination
from subnat_gdi.app.screens.where import Where
from subnat_gdi.concepts.catalogue import RankedOn
from subnat_gdi.drafting.changes import WITHOUT_PLAN, Settings, setting
from subnat_gdi.findings.planning.scope import path_of
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Message, Words
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming
from subnat_gdi.report.sentences.plan import chosen_places, plan_lines
from subnat_gdi.study.fields import as_list
from subnat_gdi.study.plan import Rule

_MOST_LISTED, _MOST_PARENTS = 30, 2_000


def view(found: Examination, where: Where) -> dict[str, Any]:
    outcome, settings = found.outcome, found.settings
    if not outcome:
        return {}
    has_plan = any(key in settings for key in WITHOUT_PLAN)
    return {
        "shortlist": _shortlist(outcome, settings),
        "budget": _budget(settings),
        "waiting": Message("app.plan.waits" if has_plan and found.problems else "app.plan.none_yet"),
        "clearing": button(Message("app.leave_out.plan"), WITHOUT_PLAN).called("clear") if has_plan else None,
    } | ({} if found.problems else _result(outcome))


def _picked(name: str, changes: dict[str, Any], value: Any, options: Options, usual: Words = "") -> Control:
    """A value that the study has and the list lacks, such as a weighted set, stays on the list."""
    listed = [(None, usual or Message("app.plan.usual")), *options]
    if all(own != value for own, _ in listed):
        listed.append((value, value if isinstance(value, str) else Message("app.plan.as_saved")))
    return at_once(name, changes, choice(Message(f"app.plan.{name}"), listed, value))


def _shortlist(outcome: Outcome, settings: Settings) -> list[Control]:
    panel, sides = outcome.panel, outcome.study.sides

    def picked(key: str, options: Options, usual: Words = "") -> Control:
        value = setting(settings, "shortlist", key) or None
        value = {value: 1} if key == "by" and isinstance(value, str) else value
        value = None if (key, value) == ("target", sides.name("female")) else value
        return _picked(key, {f"shortlist.{key}": ...}, value, options, usual)

    people = {x: Message(f"app.plan.for.{x}") if sides.are_sexes else sides.people(x) for x in SEXES}
    found = [
        picked("by", (({name: 1}, outcome.label(name)) for name in outcome.evidence.names)),
        picked("target", [(sides.name("male"), people["male"])], people["female"]),
    ]
    if len(years := list(filter(None, panel.years))) > 1:
        found.append(picked("year", ((year, year) for year in reversed(years)), Message("app.plan.latest")))
    if len(years) > 1 or outcome.study.average:
        found.append(_averaging(years, settings.get("average")))
    if groups := list(filter(None, panel.groups)):
        found.append(picked("group", ((group, group) for group in groups), Message("app.plan.everyone")))
    if parents := [row for row in np.unique(panel.places["parent"]).tolist() if row > 0][:_MOST_PARENTS]:
        paths = sorted(path_of(panel, row) for row in parents)
        found.append(
            _picked(
                "within",
                {"within": ...},
                settings.get("within"),
                ((x, x) for x in paths),
                Message("app.place.nation"),
            )
        )
    worst = Input("number", Message("app.measures.worst"), setting(settings, "shortlist", "worst"))
    scales = ((on, Message(f"app.plan.on.{on}")) for on in get_args(RankedOn))
    return [at_once("worst", {"shortlist.worst": ...}, worst), *found, picked("on", scales)]


def _averaging(periods: list[str], chosen: Any) -> Control:
    """An average has a label of its own, so the year that was chosen goes."""
    has_parts = len({tuple(re.findall(r"\d{4}", period)[:1]) for period in periods}) < len(periods)
    ways = ["year", "all"] if has_parts or chosen else ["all"]
    options = (([way], Message(f"app.plan.average.{way}")) for way in ways)
    changes = {"average": ..., "shortlist.year": None}
    return _picked("average", changes, chosen and as_list(chosen), options, Message("app.plan.average.none"))


def _budget(settings: Settings) -> list[Control]:
    """The rest wait for the sum."""
    budget = settings.get("budget", {})

    def typed(key: str, label: Message) -> Control:
        value = budget.get(key)
        is_text = key == "currency" or isinstance(value, str)
        return at_once(key, {f"budget.{key}": ...}, Input("text" if is_text else "number", label, value))

    rules = ((rule, Message(f"app.rule.{rule}")) for rule in get_args(Rule))
    shares = ((share / 100, Message("app.plan.share", share=share / 100)) for share in (1, 2, 5, 10, 20))
    rest = [
        typed("currency", Message("app.plan.currency")),
        _picked("rule", {"budget.rule": ...}, budget.get("rule"), rules),
        typed("cost", Message("app.measures.cost")),
        typed("floor", Message("app.measures.floor")),
        typed("cap", Message("app.measures.cap")),
        _picked(
            "reserve", {"budget.reserve": ...}, budget.get("reserve") or None, shares, Message("app.none")
        ),
    ]
    return [
        typed("amount", Message("app.measures.amount")),
        *(replace(x, is_enabled=bool(budget)) for x in rest),
    ]


def _result(outcome: Outcome) -> dict[str, Any]:
    plan = outcome.plan
    if not plan:
        return {}
    chosen = chosen_places(outcome, plan)
    names = naming.place_names(outcome, chosen["cell"].to_numpy(dtype=int)[:_MOST_LISTED])
    sums = [
        plan.allocation.money(amount) if plan.allocation else ""
        for amount in chosen["allocated"][:_MOST_LISTED]
    ]
    return {
        "lines": list(filter(None, plan_lines(outcome, plan, plan.within))),
        "chosen": list(zip(names, sums, strict=True)),
        "more": max(len(chosen) - _MOST_LISTED, 0),
    }
