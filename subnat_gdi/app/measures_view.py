"""The step that chooses what to measure, and the further files that a report can come with."""

from subnat_gdi.app.state import Indicator, MeasuresView
from subnat_gdi.drafting.gdi import gdi_inputs
from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.messages import Message, Remedy
from subnat_gdi.outcome import Outcome


def measures_view(outcome: Outcome) -> MeasuresView:
    indicators = [
        Indicator(
            name, measure.indicator.label, name in outcome.comparisons, measure.indicator.lower_is_better
        )
        for name, measure in outcome.panel.measures.items()
        if measure.by_sex
    ]
    return MeasuresView(
        indicators=tuple(indicators),
        gdi_inputs=tuple(status.message for status in gdi_inputs(outcome.panel, outcome.study)),
        has_gdi=GDI in outcome.comparisons,
        rankings={name: outcome.label(name) for name in [*outcome.comparisons, *outcome.indices]},
    )


def further_outputs(outcome: Outcome) -> tuple[Remedy, ...]:
    output, offers = outcome.study.output, []
    if outcome.join and not output.figures:
        offers.append(Remedy(Message("app.report.add_figures"), {"output.figures": ["png", "svg", "pdf"]}))
    if len(outcome.panel.levels) > 2 and not output.briefs:
        offers.append(Remedy(Message("app.report.add_briefs"), {"output.briefs": ["all"]}))
    if not output.memo:
        offers.append(Remedy(Message("app.report.add_memo"), {"output.memo": True}))
    return tuple(offers)
