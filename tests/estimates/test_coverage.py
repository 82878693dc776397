"""A figure pooled from a small or lopsided part never stands for the whole. All figures are invented."""

import numpy as np
from conftest import one, says
from pytest import approx
from report.reading import paragraph, said, story

from subnat_gdi import analyse

HEAD = "literacy_female,literacy_male,population_female,population_male\n"


def places(*figures, total=""):
    lines = [f"P{number},{pair},100,100" for number, pair in enumerate(figures)]
    return "\n".join([f"district,{HEAD}", *lines, total])


def test_a_few_places_do_not_stand_for_the_nation(read):
    results = read(places("60,80", "50,80", ",", ",", ","))
    nation = one(results.gpi, level="national")
    assert np.isnan(nation.female) and says(nation.reason, "reason.partial")
    assert "20 points lower than that of men (P0, one of 2 districts)" in paragraph(results)
    assert "too few of the places or groups" in said(results, *story(results).lines("sureness"))


def test_a_fair_part_stands_and_the_story_says_what_it_lacks(read):
    results = read(places("60,80", "50,80", "40,80", "50,80", ","))
    nation = one(results.gpi, level="national")
    assert (nation.female, nation.coverage) == approx((50, 0.8))
    assert "places with no figures, which are about 20% of the whole" in paragraph(results)


def test_a_withheld_total_is_replaced_only_by_all_its_parts(read):
    four, total = ["60,80", "50,80", "40,80", "50,80"], "Total,suppressed,suppressed,,"
    assert np.isnan(one(read(places(*four, ",", total=total)).gpi, level="national").female)
    assert one(read(places(*four, total=total)).gpi, level="national").female == approx(50)


def test_a_thin_state_still_counts_in_the_nation(read):
    rows = ["N,A,20,80", "N,B,,", "N,C,,", *(f"S,S{number},60,80" for number in range(7))]
    found = read(f"state,district,{HEAD}" + "\n".join(f"{row},100,100" for row in rows)).gpi
    assert np.isnan(one(found, level="state", unit="N").female)
    assert one(found, level="national").female == approx((20 + 7 * 60) / 8)


BY_AREA = f"""district,area,{HEAD}
A,Urban,80,90,900,900
A,Rural,suppressed,suppressed,100,100
B,Urban,70,90,500,500
B,Rural,30,70,500,500
C,Urban,85,90,1000,1000
Total,Urban,80,90,2400,2400
Total,Rural,30,70,600,600
"""


def test_some_of_a_place_s_groups_do_not_stand_for_it(read):
    results = read(BY_AREA, groups="area", worst=3)
    everyone = results.gpi[results.gpi.group.fillna("") == ""]
    assert np.isnan(one(everyone, unit="A").female)
    # C has no rural people to lack, and the nation's own groups cover more than its districts do.
    assert one(everyone, unit="C").female == 85
    assert one(everyone, level="national").female == approx(70)
    assert results.table("shortlist").unit.tolist() == ["B", "C"]
    assert says(results.summary(), "plan.left_out", places="1 district (A)")


def test_a_group_that_an_indicator_is_not_about_is_not_lacking(read):
    rows = [f"{place},{rest},100,100" for place in "AB" for rest in ("0-6,,", "7-14,80,90", "15+,60,80")]
    found = read(f"district,age,{HEAD}" + "\n".join(rows), groups="age").gpi
    assert one(found[found.group.fillna("") == ""], level="national").female == approx(70)


def test_a_sex_ratio_pools_exactly_from_populations(write):
    names = ["North,A", "North,B", "South,C", "South,D"]
    ratios = [f"{name},{ratio}" for name, ratio in zip(names, [800, 1100, 950, 900], strict=True)]
    people = [f"{name},{half},{half}" for name, half in zip(names, [900, 1050, 975, 950], strict=True)]
    write("\n".join(["state,district,Sex ratio (females per 1000 males)", *ratios]), "a.csv")
    write("\n".join(["state,district,population_female,population_male", *people]), "b.csv")
    study = write('version = 1\n[[table]]\npath = "a.csv"\n[[table]]\npath = "b.csv"\n', "study.toml")
    assert one(analyse(study).gpi, level="state", unit="North").gpi == approx((800 + 1100) / 2000)
