import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from conftest import counts, one, refused_as, rows
from pytest import approx

import subnat_gdi
from subnat_gdi import InputError


def analyse(frame, **options):
    direction = {} if options.get("lower_is_better") else {"higher_is_better": "x"}
    return subnat_gdi.analyse(frame, **direction, **options)


def two_years(before, after, n=100_000):
    return counts([before[0] * n, after[0] * n], [before[1] * n, after[1] * n], n, year=[2001, 2011]).assign(
        unit="A"
    )


@pytest.mark.parametrize(
    ("before", "after", "n", "lower_is_better", "label"),
    [
        ((0.4, 0.8), (0.7, 0.85), 1e5, [], "catching_up"),
        ((0.4, 0.8), (0.4, 0.5), 1e5, [], "levelling_down"),
        ((0.6, 0.8), (0.5, 0.8), 1e5, [], "widening"),
        ((0.6, 0.8), (0.9, 0.8), 1e5, [], "crossed"),
        ((0.6, 0.8), (0.65, 0.8), 100, [], "no_clear_change"),
        ((0.2, 0.1), (0.2, 0.18), 1e5, ["x"], "levelling_down"),
        ((0.2, 0.1), (0.1, 0.09), 1e5, ["x"], "catching_up"),
    ],
)
def test_change_labels(before, after, n, lower_is_better, label):
    row = one(analyse(two_years(before, after, n), lower_is_better=lower_is_better).table("change"), unit="A")
    assert (row.label, row.evidence) == (label, "tested")
    assert (row.female_movement, row.male_movement) == approx(np.log(np.divide(after, before)))
    assert row.log_change == approx(row.female_movement - row.male_movement)


def test_units_of_one_year_are_reported_and_spoil_their_aggregate():
    frame = counts([40, 50, 60, 70], [80] * 4, 100, year=[2001, 2011, 2001, 2011]).assign(
        unit=["A", "A", "Old", "New"]
    )
    labels = analyse(frame).table("change").set_index("unit").label
    assert labels[["Old", "New", "national"]].tolist() == [
        "only_in_start_year",
        "only_in_end_year",
        "not_comparable",
    ]


def test_any_two_years_can_be_chosen():
    frame = counts([40, 50, 60], [80] * 3, 100, year=[2001, 2011, 2021]).assign(unit="A")
    row = one(analyse(frame, from_year=2011, to_year=2021).table("change"), unit="A")
    assert (row.ratio_start, row.ratio_end) == (0.625, 0.75)
    with refused_as("choice.unknown", what="what.year", wanted="1990"):
        analyse(frame, from_year=1990)


def test_a_tiny_noisy_unit_does_not_top_the_list_and_unstable_ones_stand_apart():
    female = [24, 6800, *range(7500, 8500, 100), 2]
    results = analyse(counts(female, [34, *[8000] * 11, 9], [40, *[10000] * 11, 10]))
    ranked = results.table("priorities")
    assert ranked.ratio.min() == one(ranked, unit="U0").ratio
    top = ranked.iloc[0]
    assert (top.unit, top["rank"], top.rank_by_people, top.disadvantaged, top.shortfall) == (
        "U1",
        1,
        1,
        "female",
        approx(1200),
    )
    assert one(ranked, unit="U0").rank_high - one(ranked, unit="U0").rank_low > top.rank_high - top.rank_low
    assert one(ranked, disadvantaged="male", rank=1).unit == "U11"
    assert results.table("needs_better_data").unit.tolist() == ["U12"] and "U12" not in set(ranked.unit)


NEED = pd.DataFrame(
    {"unit": list("ABC"), "parent": list("SST"), "x_female": [40, 70, 90], "x_male": 80, "price": [10, 1, 1]}
)
NEED = NEED.assign(population_female=1000, population_male=1000)


def test_budget_funds_the_widest_need_first():
    results = analyse(NEED, percent="x", budget=1500, cost=1)
    plan = results.table("allocation")
    assert plan.unit.tolist() == ["A", "B"]
    assert (plan.allocated.tolist(), plan.shortfall_closed.tolist()) == (
        approx([1000, 500]),
        approx([400, 50]),
    )
    reached = results.table("allocation_aggregates").set_index("unit").people_reached
    assert reached.to_dict() == approx({"national": 1500, "S": 1500})


def test_budget_with_a_cost_column_or_for_boys_or_paying_only_for_the_shortfall():
    assert analyse(NEED, percent="x", budget=1000, cost="price").table("allocation").unit.tolist() == ["B"]
    assert analyse(NEED, percent="x", budget=1000, cost=1, budget_for="boys").table(
        "allocation"
    ).unit.tolist() == ["C"]
    plan = analyse(
        NEED, percent="x", budget=450, cost=1, settings={"budget": {"pays_for": "shortfall"}}
    ).table("allocation")
    assert plan.shortfall_closed.tolist() == approx([400, 50])


def test_a_budget_with_nobody_short_funds_nothing():
    results = analyse(NEED.assign(x_female=90), percent="x", budget=1000, cost=1)
    assert results.table("allocation").empty and results._outcome.plan.no_gap


def test_paying_for_the_shortfall_needs_a_rate_of_people():
    with pytest.raises(InputError) as refusal:
        analyse(NEED, budget=1000, cost=1, settings={"budget": {"pays_for": "shortfall"}})
    assert refusal.value.messages[0].code == "budget.shortfall_needs_rate"


def test_clusters_find_a_planted_block_and_set_islands_aside():
    x, y = np.divmod(np.arange(144), 12)
    planted = np.append((x < 4) & (y < 4), True)
    frame = counts(np.random.default_rng(0).binomial(5000, np.where(planted, 0.5, 0.8)), [4000] * 145, 5000)
    shapes = gpd.GeoDataFrame(
        frame[["unit"]], geometry=[*shapely.box(x, y, x + 1, y + 1), shapely.box(20, 0, 21, 1)], crs=4326
    )
    found, again = (
        analyse(frame, boundaries=shapes, boundary_unit="unit", clusters=True).table("clusters")
        for _ in range(2)
    )
    low = set(rows(found, cluster="low_cluster", disadvantaged="female").unit)
    assert set(frame.unit[:144][(x < 3) & (y < 3)]) <= low <= set(frame.unit[planted])
    assert one(found, unit="U144").cluster == "island" and found.morans_i.iloc[0] > 0.6
    assert (found.p_corrected >= found.p_value).sum() == 144 and found.equals(again)
