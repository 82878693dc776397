"""The places in order of need, and how sure it is that the right ones were chosen."""

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.findings.planning.needs import Needs
from subnat_gdi.findings.priorities import ranks
from subnat_gdi.findings.shrinkage import drawn_ranks, rank_limits
from subnat_gdi.messages import Message

FIRM, COULD_BE_CHANCE, UNASSESSED = CERTAINTIES = ("firm", "could_be_chance", "unassessed")
_FIRM_CHANCE = 0.95


def certainty_words(certainty: str) -> Message:
    return Message(f"plan.certainty.{certainty}")


def in_order(needs: Needs) -> Array:
    """The positions of the places where the side is behind, the worst first."""
    behind = np.flatnonzero(needs.behind)
    return behind[np.argsort(-np.round(needs.severity[behind], 12), kind="stable")]


def drawn_shortlists(needs: Needs, worst: int | None) -> Array:
    """For each draw, the places that would be chosen if it were the truth."""
    in_need = needs.drawn_need > 0
    return in_need if worst is None else in_need & (drawn_ranks(-needs.drawn_severity) <= worst)


def ranking(needs: Needs, people: Array, worst: int | None) -> pd.DataFrame:
    """A row for each place where the side is behind, the worst first. Places tied for last all get in."""
    order = in_order(needs)
    rank, assessed = ranks(-needs.severity[order]), needs.assessed[order]
    low, high = (limit[order] for limit in rank_limits(-needs.drawn_severity))
    return pd.DataFrame(
        {
            "cell": needs.cells[order],
            "rank": rank,
            "rank_low": np.where(assessed, np.minimum(low, rank), np.nan),
            "rank_high": np.where(assessed, np.maximum(high, rank), np.nan),
            "value": needs.value[order],
            "need": needs.need[order],
            "people": people[needs.cells[order]],
            "shortlisted": rank <= (worst or np.inf),
        }
    )


def certainty(chosen: Array, chance: Array) -> pd.Categorical:
    """Firm where at least 95% of the draws agree with the choice to take a place, or to leave it."""
    agreeing = np.round(np.where(chosen, chance, 1 - chance), 9)
    grades = np.select([np.isnan(chance), agreeing >= _FIRM_CHANCE], [UNASSESSED, FIRM], COULD_BE_CHANCE)
    return pd.Categorical(grades, CERTAINTIES)
