"""Each indicator's places in order of need, and by the number of people who are short."""

from functools import partial

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.concepts.catalogue import RankedOn
from subnat_gdi.estimates.comparison import Comparison
from subnat_gdi.findings.found import ByIndicator, Deferred, keep
from subnat_gdi.findings.planning.criterion import Criterion
from subnat_gdi.findings.planning.evidence import Evidence
from subnat_gdi.findings.planning.people import shortfall_base
from subnat_gdi.findings.ranking.need_measures import GapScale, can_rank, usual_scale
from subnat_gdi.findings.ranking.order import BEHIND_IN_BAND, IN_NEED, LEVEL, Ranks, ranks
from subnat_gdi.panel.model import SEXES
from subnat_gdi.stages import Once, kept


def priorities(evidence: Evidence, planned: Criterion | None) -> Deferred:
    """For each indicator with a direction, a row for each place that is firm enough to rank.

    The places are ranked in the latest year, and in the year and group that the plan is for.
    """
    makers = {}
    for name, comparison in evidence.comparisons.items():
        on, side = _ranked_as(comparison, planned)
        if can_rank(comparison.indicator, on) and len(layers := _layers(evidence, name, on, side, planned)):
            makers[name] = _ranking(evidence, name, on, side, layers)
    return Deferred(makers)


def _ranking(evidence: Evidence, name: str, on: RankedOn, side: str, layers: Array) -> Once[pd.DataFrame]:
    """One indicator's ranks outlive a change to another indicator, or to the plan."""
    panel, study = evidence.panel, evidence.study
    cells = panel.place, panel.layer, panel.parent_cell, evidence.in_scope
    inputs = evidence.comparisons[name], cells, on, side, layers, study.thresholds, study.seed
    work = Once(partial(_rank_all, evidence, name, on, side, layers))
    return kept("ranks", inputs, lambda _: work, most=len(evidence.comparisons) + 1)


def unranked(evidence: Evidence, planned: Criterion | None) -> ByIndicator:
    """The places that have people, but no figures firm enough to rank."""
    table: ByIndicator = {}
    for name, comparison in evidence.comparisons.items():
        peopled = comparison.female.population + comparison.male.population != 0
        firm = evidence.firm_units(name, *_ranked_as(comparison, planned))
        cells = np.flatnonzero(comparison.units(evidence.panel) & evidence.in_scope & peopled & ~firm)
        columns = {
            "cell": cells,
            "female": comparison.female.value[cells],
            "male": comparison.male.value[cells],
            "ratio": comparison.ratio[cells],
            "low": comparison.low[cells],
            "high": comparison.high[cells],
            "stability": comparison.stability.take(cells),
            "reason": comparison.reason.take(cells),
        }
        keep(table, name, [pd.DataFrame(columns)])
    return table


def _ranked_as(comparison: Comparison, planned: Criterion | None) -> tuple[RankedOn, str]:
    """What is ranked and, if it is a level, whose. The plan's own indicator is ranked as the plan is."""
    side = planned.side if planned and planned.side else "female"
    if planned and planned.name == comparison.name:
        return planned.scales[comparison.name], side
    return usual_scale(comparison.indicator), side


def _layers(evidence: Evidence, name: str, on: RankedOn, side: str, planned: Criterion | None) -> Array:
    """The latest year's layer for everyone, or else for each group; and the plan's own."""
    panel = evidence.panel
    layers = np.unique(panel.layer[evidence.firm_units(name, on, side) & evidence.in_scope])
    year, group = np.divmod(layers, len(panel.groups))
    chosen = year == year.max(initial=0)
    if (for_everyone := chosen & (np.array(panel.groups)[group] == "")).any():
        chosen = for_everyone
    return layers[chosen | (layers == (planned.layer if planned else -1))]


def _rank_all(evidence: Evidence, name: str, on: RankedOn, side: str, layers: Array) -> pd.DataFrame:
    frames = []
    for layer in layers:
        found = evidence.rank(name, on, side if on == "level" else "female", layer)
        shrunk = _shrunk_columns(found)
        if on == "level":
            frames.append(_rows(found, shrunk, LEVEL))
            continue
        # Places where neither side is behind follow those above the band, if anyone is behind there.
        last = found.scale.indicator.side_behind(1) or "female"
        for own in (found, found.opposite()):
            frames.append(_rows(own, shrunk, LEVEL if own.scale.side == last else BEHIND_IN_BAND))
    return pd.concat(frames, ignore_index=True)


def _shrunk_columns(found: Ranks) -> dict[str, Array]:
    scale, (low, high) = found.scale, found.posterior.limits
    if (scale.worse if scale.on == "level" else scale.way) < 0:
        low, high = high, low
    mean, low, high = (np.where(found.shrunk, one, np.nan) for one in (found.posterior.mean, low, high))
    return {
        "shrunk_value": scale.as_figure(mean),
        "shrunk_low": scale.as_figure(low),
        "shrunk_high": scale.as_figure(high),
        "ratio_shrunk": scale.as_ratio(mean),
        "ratio_shrunk_low": scale.as_ratio(low),
        "ratio_shrunk_high": scale.as_ratio(high),
    }


def _rows(found: Ranks, shrunk: dict[str, Array], least_standing: int) -> pd.DataFrame:
    scale, posterior = found.scale, found.posterior
    comparison, cells, side = scale.comparison, scale.cells, scale.side
    base = shortfall_base(comparison, side)[cells]
    expected = base * scale.need(posterior.mean, posterior.sd)
    ranked_for = pd.Categorical.from_codes(np.where(found.standing > LEVEL, SEXES.index(side), -1), SEXES)
    short = scale if scale.on == "level" else GapScale(comparison, cells, scale.parent, side, scale.peers)
    own_ranks = found.columns()
    columns = {
        "cell": cells,
        "disadvantaged": comparison.behind.take(cells) if scale.on == "level" else ranked_for,
        **own_ranks,
        "ranked_among": len(cells),
        "rank_by_people": ranks(expected, found.standing),
        "female": comparison.female.value[cells],
        "male": comparison.male.value[cells],
        "ratio": comparison.ratio[cells],
        "outside_band": (
            np.abs(comparison.band_position[cells]) == 1 if scale.on == "level" else found.standing == IN_NEED
        ),
        "people": comparison.of(side).population[cells],
        "shortfall": base * short.need(short.severity),
        "expected_shortfall": expected,
        "stability": comparison.stability.take(cells),
        "ranked_on": pd.Categorical.from_codes(np.zeros(len(cells), dtype=int), [scale.on]),
        "ranked_for": ranked_for,
        "ranked_value": scale.figure,
        **shrunk,
    }
    order = np.argsort(own_ranks["rank"], kind="stable")
    return pd.DataFrame(columns, copy=False).take(order[found.standing[order] >= least_standing])
