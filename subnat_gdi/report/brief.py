"""A one-page brief on a state, for its own officials."""

import base64
from pathlib import Path

import numpy as np
import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from subnat_gdi.errors import InputError
from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import counted, plural
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import document, naming, story, tables
from subnat_gdi.report.changes import change_lines
from subnat_gdi.report.credits import caveats, credits
from subnat_gdi.report.document import Part, headed, paragraph
from subnat_gdi.report.opening import cells_within
from subnat_gdi.report.plan import chosen_within, share_line
from subnat_gdi.report.sections import driver_line
from subnat_gdi.text.choices import did_you_mean
from subnat_gdi.text.names import plain

# What fits on one page. The map's height is in inches.
_INDICATORS, _FINDINGS, _WIDEST, _FUNDED, _MAP_HEIGHT = 6, 2, 5, 8, 3.6


def find_places(outcome: Outcome, wanted: str) -> list[int]:
    """The highest place of that key or name; "all" is every place of the top level."""
    places, key = outcome.panel.places, plain(wanted)
    found = places[(places["unit"].map(plain) == key) | (places["name"].map(plain) == key)]
    if found.empty and key == "all":
        return list(places.index[places["depth"] == 1])
    if found.empty:
        hint = did_you_mean(wanted, places["name"])
        raise InputError(Message("brief.no_such_place", wanted=wanted, hint=hint))
    found = found[found["depth"] == found["depth"].min()]
    if len(found) > 1:
        raise InputError(Message("brief.several_places", wanted=wanted))
    return list(found.index)


def brief(outcome: Outcome, place: int) -> str:
    """A place's figures, its change, its part in the plan and what its averages hide, as HTML."""
    folder = FileSystemLoader(Path(__file__).parent / "templates")
    pages = Environment(loader=folder, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    pages.filters |= {"say": outcome.language.say, "base64": lambda data: base64.b64encode(data).decode()}
    return pages.get_template("brief.html").render(
        language=outcome.language,
        title=outcome.title,
        invented=outcome.disclaimer,
        name=naming.place_name(outcome, place),
        parts=_Brief(outcome, place).parts(),
    )


class _Brief:
    def __init__(self, outcome: Outcome, place: int) -> None:
        self._outcome, self._place, self._within = outcome, place, cells_within(outcome, place)
        ranked = story.findings(outcome)
        self._findings = self._own(ranked) if place else ranked
        most_telling = story.lead_indicator(outcome, self._findings if len(self._findings) else ranked)
        self._lead = document.planned_indicator(outcome) or most_telling
        indices = [name for name in outcome.comparisons if name == GDI] + list(outcome.indices)
        self._names = list(dict.fromkeys([self._lead, *indices, *outcome.comparisons]))
        self._cell = document.planned_cell(outcome, self._lead, place)
        self._inside = self._within & (outcome.panel.layer == outcome.panel.layer[self._cell])
        self._noun = outcome.panel.nouns[outcome.panel.unit_depth(self._inside)]

    def _own(self, rows: pd.DataFrame) -> pd.DataFrame:
        if rows.empty:
            return rows
        return rows[self._outcome.panel.place[rows["cell"].to_numpy(dtype=int)] == self._place]

    def parts(self) -> list[Part]:
        outcome, place, plan = self._outcome, self._place, self._outcome.plan
        return [
            *paragraph(share_line(outcome, plan, place) if plan else "", style="lead"),
            tables.indicator_table(outcome, self._names[:_INDICATORS], place),
            *paragraph(self._driver()),
            *headed(Message("section.change"), paragraph(*change_lines(outcome, self._lead, place))),
            *headed(Message("brief.hidden"), self._hidden()),
            *document.map_of(outcome, self._lead, self._cell, _MAP_HEIGHT),
            *(self._chosen() if plan else self._widest_gaps()),
            *paragraph(*self._notes(), style="note"),
        ]

    def _driver(self) -> Words:
        if GDI not in self._outcome.comparisons:
            return ""
        return driver_line(self._outcome, story.opening_cell(self._outcome, GDI, self._place))

    def _hidden(self) -> list[Part]:
        findings = self._findings
        if findings.empty:
            return paragraph(story.no_findings(self._outcome, self._own(self._outcome.audit)))
        lead_first = findings.iloc[np.argsort(findings["indicator"] != self._lead, kind="stable")]
        return [document.Paragraph(text) for text in self._outcome.audit_summaries(lead_first[:_FINDINGS])]

    def _chosen(self) -> list[Part]:
        plan = self._outcome.plan
        assert plan is not None
        chosen = chosen_within(self._outcome, plan, self._place)
        if chosen.empty:
            return self._widest_gaps()
        parts: list[Part] = [tables.shortlist_table(self._outcome, plan, chosen[:_FUNDED])]
        if len(chosen) > _FUNDED:
            parts += paragraph(Message("document.more_rows", number=len(chosen) - _FUNDED), style="note")
        return headed(Message("brief.chosen", label=plan.label, noun=plural(self._noun)), parts)

    def _widest_gaps(self) -> list[Part]:
        ranked = self._outcome.findings.priorities.get(self._lead)
        if ranked is None:
            return []
        rows = ranked[self._inside[ranked["cell"]] & ranked["outside_band"] & (ranked["cell"] != self._cell)]
        # Shrinkage may carry an estimate over parity, and then it says nothing of the place's own gap.
        own, best = rows["ratio"], rows["ratio_shrunk"].fillna(rows["ratio"])
        width = np.sign(own - 1) * (best - 1) / (best + 1)
        widest = rows.iloc[np.argsort(-width.to_numpy(), kind="stable")[:_WIDEST]]
        heading = Message("brief.widest", label=self._outcome.label(self._lead), noun=plural(self._noun))
        return headed(heading, [tables.widest_gaps_table(self._outcome, self._lead, widest)])

    def _notes(self) -> list[Words]:
        outcome, shown = self._outcome, self._names[:_INDICATORS]
        notes: list[Words] = []
        if len(self._names) > len(shown):
            notes.append(Message("document.more_indicators", number=len(self._names) - len(shown)))
        if comparison := outcome.comparisons.get(self._lead):
            if unsure := int((self._inside & comparison.units(outcome.panel) & ~comparison.usable).sum()):
                notes.append(Message("brief.not_ranked", places=counted(unsure, self._noun)))
            notes.append(outcome.people_caveat(self._lead) or "")
        return [
            *notes,
            *document.how_ratios_read(outcome),
            *story.directions(outcome, shown),
            *caveats(outcome, shown),
            Message("brief.need_not_effect"),
            *credits(outcome),
        ]
