"""Each place's need by a criterion, and what that need might truly be."""

from dataclasses import dataclass, replace

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.findings.planning.criterion import Criterion, firm_in_all
from subnat_gdi.findings.planning.evidence import Evidence
from subnat_gdi.findings.ranking.order import IN_NEED, LEVEL, Ranks, rank_columns
from subnat_gdi.findings.ranking.posterior import drawn_shape, rank_limits


@dataclass(frozen=True)
class Needs:
    """A value for each place with firm figures. The drawn ones have a row for each draw of the truth.

    columns   the ranks, and the figures to show
    severity  what places are ranked by, the highest first
    need      for each person; see `NeedMeasure.need`
    in_need   whether the place's own figures show a need
    assessed  whether its error is known
    exact     whether it has none, being a full count
    """

    cells: Array
    columns: dict[str, Array]
    severity: Array
    need: Array
    in_need: Array
    assessed: Array
    exact: Array
    drawn_severity: Array
    drawn_need: Array


def measure_needs(evidence: Evidence, criterion: Criterion) -> Needs:
    among = firm_in_all(evidence, criterion.scales, criterion.side) & (
        evidence.panel.layer == criterion.layer
    )
    parts = []
    for name, on in criterion.scales.items():
        if name in evidence.indices:
            parts.append(_by_index(name, evidence.indices[name].value[among], np.flatnonzero(among)))
        else:
            found = evidence.rank(name, on, criterion.side or "female", criterion.layer, among)
            parts.append(_by_comparison(found) if len(criterion.weights) == 1 else _as_score(found))
    return parts[0] if len(parts) == 1 else _weighted(parts, list(criterion.weights.values()))


def _by_index(name: str, level: Array, cells: Array) -> Needs:
    """The need is the distance from the best value, which is 0 for the GII and 1 for the others."""
    need, no = level if name == "gii" else 1 - level, np.zeros(len(cells), dtype=bool)
    return _scored(cells, need, np.broadcast_to(need, drawn_shape(len(cells))), no, no, shown=level)


def _by_comparison(found: Ranks) -> Needs:
    scale, posterior, draws = found.scale, found.posterior, found.posterior.draws()
    comparison, cells = scale.comparison, scale.cells
    figures = {
        "value": comparison.ratio[cells],
        "ranked_value": scale.figure,
        "female": comparison.female.value[cells],
        "male": comparison.male.value[cells],
    }
    return Needs(
        cells,
        found.columns() | figures,
        severity=posterior.mean,
        need=scale.need(posterior.mean, posterior.sd),
        in_need=found.standing == IN_NEED,
        assessed=found.assessed,
        exact=found.exact,
        drawn_severity=draws,
        drawn_need=np.where(draws > scale.threshold, scale.need(draws), 0),
    )


def _as_score(found: Ranks) -> Needs:
    """One part of a weighted set. Being ahead in it, or inside its band, makes up for nothing in another."""
    needs, scale = _by_comparison(found), found.scale
    score = np.where(needs.in_need, scale.score(needs.severity), 0)
    drawn = np.where(needs.drawn_need > 0, scale.score(needs.drawn_severity), 0)
    return replace(needs, need=score, drawn_need=drawn)


def _weighted(parts: list[Needs], weights: list[float]) -> Needs:
    score, drawn = np.zeros(len(parts[0].cells)), np.zeros(drawn_shape(len(parts[0].cells)))
    for position, (part, weight) in enumerate(zip(parts, weights, strict=True)):
        score += weight * part.need
        # The indicators' draws come from the same random numbers. Pairing other rows makes them independent.
        drawn += weight * np.roll(part.drawn_need[: len(drawn)], position, axis=0)
    exact = np.all([part.exact for part in parts], axis=0)
    assessed = np.all([part.assessed | part.exact for part in parts], axis=0) & ~exact
    needs = _scored(parts[0].cells, score, drawn, assessed, exact, shown=score)
    return replace(needs, in_need=np.any([part.in_need for part in parts], axis=0))


def _scored(cells: Array, need: Array, drawn: Array, assessed: Array, exact: Array, shown: Array) -> Needs:
    blank = np.full(len(cells), np.nan)
    limits = rank_limits(drawn) if assessed.any() else (blank, blank)
    columns = rank_columns(need, np.where(need > 0, IN_NEED, LEVEL), limits, assessed)
    figures = {"value": shown, "ranked_value": shown, "female": blank, "male": blank}
    return Needs(cells, columns | figures, need, need, need > 0, assessed, exact, drawn, drawn)
