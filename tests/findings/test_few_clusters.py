"""False alarms in surveys with few clusters a district, simulated from records to the audit."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from subnat_gdi import analyse, tabulate

STATES, DISTRICTS, PEOPLE, EFFECT = 100, 20, 60, 0.5
ALARMS = ["simpson_reversal", "opposite_gaps", "counter_gap", "one_sided"]


def survey(clusters, states=STATES, seed=0, gap=0.0):
    """Each cluster has an effect that the sexes share, and one for each sex, in logits.

    Women are `gap` logits ahead in each state's first two districts, and behind in the next two.
    """
    random, shape = np.random.default_rng(seed), (states, DISTRICTS, clusters, 2, PEOPLE)
    state, district, cluster, is_male, _ = np.indices(shape).reshape(5, -1)
    effect = random.normal(0, EFFECT, (*shape[:3], 1, 1)) + random.normal(0, EFFECT, (*shape[:4], 1))
    effect = np.broadcast_to(effect, shape).ravel()
    effect = effect + np.select([district < 2, district < 4], [gap, -gap]) * (0.5 - is_male)
    return pd.DataFrame(
        {
            "state": pd.Categorical.from_codes(state, [f"S{n}" for n in range(states)]),
            "district": pd.Categorical.from_codes(district, [f"D{n}" for n in range(DISTRICTS)]),
            "stratum": state * DISTRICTS + district,
            "psu": district * clusters + cluster,
            "sex": pd.Categorical.from_codes(is_male, ["F", "M"]),
            "reads": (random.random(effect.size) < expit(logit(0.7) + effect)) * 1,
            "years": random.binomial(14, expit(effect)),
        }
    )


@pytest.fixture(scope="module")
def tabulated(tmp_path_factory):
    """Each survey is drawn once, and tabulated once for each design."""

    @cache
    def saved(clusters, **options):
        path = tmp_path_factory.mktemp("survey") / "people.parquet"
        survey(clusters, **options).to_parquet(path)
        return path

    @cache
    def tabulated(clusters, stratum, **options):
        wanted = {"proportions": {"literacy": "reads"}, "means": {"schooling": "years"}}
        design = {"stratum": stratum, "cluster": "psu"}
        return tabulate(saved(clusters, **options), unit="district", parents="state", **design, **wanted)

    return tabulated


def audited(table):
    return analyse(table, unit="district", parents="state")


def share_of_states(results, verdicts):
    audit = results.audit.query("level == 'state' and evidence == 'tested'")
    found = audit[audit.verdict.isin(verdicts)].indicator.value_counts()
    states = results.gpi.query("level == 'state'").unit.nunique()
    return [found.get(name, 0) / states for name in ("literacy", "schooling")]


@pytest.mark.parametrize("stratum", ["stratum", "state"], ids=["districts are strata", "states are strata"])
@pytest.mark.parametrize("clusters", [1, 2, 3, 5, 10])
def test_false_alarms_are_at_most_five_percent(tabulated, clusters, stratum):
    results = audited(tabulated(clusters, stratum))
    assert max(share_of_states(results, ALARMS)) <= 0.05
    if clusters == 1:
        assert "stable" not in set(results.gpi.query("level == 'district'").stability)
        assert not results.flags.query("level == 'state'").size


@pytest.mark.parametrize("clusters", [1, 2])
def test_the_same_survey_raises_false_alarms_if_its_clusters_go_uncounted(tabulated, clusters):
    counts = [f"{name}_{sex}_clusters" for name in ("literacy", "schooling") for sex in ("female", "male")]
    results = audited(tabulated(clusters, "stratum").drop(columns=counts))
    assert max(share_of_states(results, ALARMS)) > 0.15


def test_large_opposite_gaps_are_still_found_with_ten_clusters(tabulated):
    results = audited(tabulated(10, "stratum", states=40, gap=2.0))
    assert min(share_of_states(results, ["opposite_gaps", "counter_gap"])) >= 0.85
