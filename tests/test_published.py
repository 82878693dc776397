"""Real files, unedited, against figures recomputed from their publishers."""

import tomllib
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, one, refused_as, rows, says
from pytest import approx
from report.figures.drawn import assert_names_are_clear, names_on

from subnat_gdi import analyse

pytestmark = pytest.mark.usefixtures("real", "kept_stages")
STUDIES = ROOT / "tests" / "studies"


@cache
def study(name):
    return analyse(STUDIES / f"{name}.toml")


def six(value):
    return approx(value, abs=6e-7)


def joined(results):
    return int((results.table("join").status == "matched").sum())


def verdict(audit, **wanted):
    row = one(audit, **wanted)
    return row.verdict, row.n_below, row.n_above


def test_every_published_file_has_a_study(real):
    named = {
        (STUDIES / table["path"]).resolve()
        for path in STUDIES.glob("*.toml")
        for table in tomllib.loads(path.read_text("utf-8"))["table"]
    }
    assert named == {path.resolve() for path in (real / "published").rglob("*.*")}


def test_india_districts_through_flags(cli, real, tmp_path):
    boundaries = (
        "--boundaries",
        real / "boundaries/india_districts_2011.topo.json",
        "--boundary-unit",
        "censuscode",
    )
    keys = ("--unit", "code", "--name", "district", "--parent", "state")
    code, output, _ = cli(
        "run",
        real / "tidy/india_districts_2011.csv",
        *keys,
        *boundaries,
        "--no-xlsx",
        "--out",
        "out",
        "--strict",
    )
    gpi, audit, join = (
        pd.read_csv(tmp_path / "out" / f"{name}.csv", dtype={"unit": str})
        for name in ("gpi", "audit", "join")
    )
    assert (
        code == 0
        and not says(output, "summary.unjoined")
        and says((tmp_path / "out/run.json").read_text("utf-8"), "crs.taken_as_degrees")
    )
    assert join.status.value_counts().to_dict() == {"matched": 640, "no_data": 1}
    assert one(gpi, level="national", indicator="literacy").gpi == six(0.799108)
    kupwara = one(gpi, unit="001", indicator="literacy")
    assert (kupwara.gpi, kupwara.gpi_low, kupwara.gpi_high) == (six(0.673244), six(0.670611), six(0.675882))
    assert verdict(audit, level="national", indicator="literacy", across="code") == ("counter_gap", 627, 1)
    assert verdict(audit, unit="MEGHALAYA", indicator="literacy") == ("counter_gap", 3, 1)
    young = rows(audit, indicator="literacy_10_14")
    assert one(young, level="national", across="code").ratio == six(0.975277)
    assert verdict(young, level="national", across="code") == ("opposite_gaps", 145, 6)
    assert verdict(young, level="national", across="state") == ("opposite_gaps", 6, 1)
    states = rows(young, level="state", verdict="opposite_gaps")
    assert states[["unit", "n_below", "n_above"]].to_numpy().tolist() == [
        ["ASSAM", 2, 4],
        ["WEST BENGAL", 1, 1],
    ]
    assert len(rows(young, level="state", verdict="one_sided")) == 9


def test_india_states_gdi_with_aliases(real):
    boundaries = {"boundaries": real / "boundaries/india_states_2014.geojson", "boundary_unit": "ST_NM"}
    results = analyse(
        real / "tidy/india_states_gdi.csv", unit="state", aliases=STUDIES / "india_aliases.csv", **boundaries
    )
    published = pd.read_csv(real / "tidy/india_states_gdi_published.csv", dtype={"year": str})
    both = results.gdi.merge(published, left_on=["unit", "year"], right_on=["state", "year"])
    assert len(both) == 432 and (both.gdi - both.published_gdi).abs().max() <= 0.0006
    assert one(results.gdi, level="national", year="2019").gdi == six(0.820735)
    assert joined(results) == 36


def test_malawi_hides_opposite_gaps(real):
    path = real / "tidy/malawi_regions_gdi.csv"
    row = one(analyse(path, unit="region", keep={"year": "2019"}).audit, across="region")
    assert (row.ratio, row.verdict, row.evidence, row.n_below, row.n_above) == (
        six(0.989722),
        "opposite_gaps",
        "point_estimates",
        6,
        1,
    )
    # Over all twelve years, the one region above the band is within its own ups and downs.
    row = one(analyse(path).audit, year="2019", across="region")
    assert (row.verdict, row.evidence, row.n_below, row.n_above) == ("one_sided", "series", 6, 0)


def test_primary_census_abstract_reconciles_exactly_and_is_audited_across_rural_and_urban():
    results = study("india_pca_2011")
    everyone = rows(results.gpi, group="")
    assert (one(everyone, level="national").gpi, one(everyone, name="Kupwara").gpi) == (
        six(0.799108),
        six(0.673244),
    )
    assert verdict(results.audit, level="national", group="", across="district") == ("counter_gap", 627, 1)
    assert one(results.audit, level="national", across="TRU").n_below == 2
    checked = results.table("reconciliation")
    assert set(checked.status) == {"consistent"} and checked.difference.abs().max() < 1e-9
    assert {("national", "state"), ("state", "district"), ("district", "TRU")} <= set(
        zip(checked.level, checked.across, strict=True)
    )
    assert joined(results) == 640 and len(rows(results.gpi, stability="missing")) == 12


def test_kerala_by_age():
    results = study("india_c08_kerala")
    assert one(results.gpi, name="Wayanad", group="60-64").gpi == six(0.738152) and joined(results) == 14


def test_states_of_2001_alone_and_against_2011():
    assert one(study("india_pca_2001").gpi, level="national", group="").gpi == six(0.713155)
    change = rows(study("india_2001_2011").table("change"), group="")
    india = one(change, level="national")
    assert (india.ratio_start, india.ratio_end, india.label) == (six(0.713155), six(0.799108), "catching_up")
    assert (
        rows(change, level="state").log_change.count()
        == joined(study("india_2001_2011"))
        == joined(study("india_pca_2001"))
        == 35
    )


def test_gross_enrolment():
    results = study("india_gross_enrolment")
    wanted = {"indicator": "Higher_Secondary", "year": "2015-16"}
    row = one(results.audit, **wanted)
    assert (row.ratio, row.verdict, row.evidence) == (six(1.008222), "opposite_gaps", "point_estimates")
    gaps = rows(results.gpi, level="State_UT", **wanted).gap.value_counts()
    assert (gaps.female_lower, gaps.male_lower, joined(results)) == (7, 21, 36)


def test_dropout():
    results = study("india_dropout")
    row = one(results.gpi, level="national", indicator="Primary", year="2014-15")
    assert (row.gpi, row.disadvantaged, joined(results)) == (six(0.889908), "male", 36)
    assert says(results, "number.cell", text="Uppe_r_Primary", row=2)


def test_nfhs5_figures_and_join(real):
    results = study("india_nfhs5")
    assert one(results.gpi, unit="Nicobars", indicator="tobacco").gpi == approx(63.46 / 76.79)
    join = results.table("join").query("unit != ''")
    matched = rows(join, status="matched")
    letters = matched[["parent", "boundary_parent"]].map(lambda name: name.lower().replace("&", "and"))
    assert len(join) == 707 and len(matched) >= 597
    assert set(map(tuple, letters[letters.parent != letters.boundary_parent].to_numpy())) == {
        ("nct of delhi", "delhi")
    }
    print(f"\nNFHS-5: {len(matched)} matched, {(join.suggestion != '').sum()} suggested")
    assert len(matched) + (join.suggestion != "").sum() >= 690
    assert one(join, unit="Purba Medinipur").suggestion == "Medinipur East"


def test_nfhs5_negative_cells_are_never_used_as_they_stand(real):
    columns = {
        "x_female": "Children age 5 years who attended pre-primary*",
        "x_male": "Households using iodized salt*",
    }
    options = {"unit": "District Names", "parents": "State/UT", "columns": columns}
    with refused_as("number.negative"):
        analyse(real / "published/india/nfhs5_districts.xls", **options)
    row = one(
        analyse(real / "published/india/nfhs5_districts.xls", negative="caution", **options).gpi,
        unit="Nicobars",
    )
    assert (row.female, row.stability) == (29.45, "caution")


def test_mizoram_is_not_painted_with_nagalands_figures(real):
    boundaries = {
        "boundaries": real / "boundaries/india_districts_2019.topo.json",
        "boundary_unit": "dt_code",
    }
    results = analyse(
        real / "tidy/india_districts_2011.csv", unit="code", name="district", parents="state", **boundaries
    )
    join = results.table("join")
    mizoram = rows(join, boundary_parent="Mizoram")
    assert len(rows(mizoram, status="ambiguous")) == 8 and "matched" not in set(mizoram.status)
    assert set(rows(join, parent="NAGALAND").boundary_parent) == {"Nagaland"}
    assert says(results, "match.disputed_not_painted")


def test_mislabelled_columns_are_noticed():
    results = study("india_literacy_mislabelled")
    assert says(results, "sanity.total.not_between")
    assert one(results.gpi, level="national", year="2001").gpi == approx(1.15, abs=0.005)


@pytest.mark.parametrize(("index", "count"), [("gdi", 4710), ("gii", 4405), ("hdi", None)])
def test_undp_country_years_match_to_three_decimals(real, index, count):
    wide = pd.read_csv(real / "published/undp/hdr2324_time_series.csv", encoding="cp1252").set_index("iso3")
    published = wide.filter(regex=rf"^{index}_\d+$").rename(columns=lambda name: name[-4:]).stack().dropna()
    published = published[~published.index.get_level_values(0).str.startswith("ZZ")]
    ours = study("undp_time_series").table(index).set_index(["unit", "year"])
    assert len(published) == (count or len(published)) > 4000
    assert (np.abs(ours[index].reindex(published.index) - published) <= 0.0005 + 1e-6).all()
    if index == "gdi":
        groups = wide.gdi_group_2022.dropna()
        assert (ours.gdi_group.xs("2022", level="year").reindex(groups.index) == groups).sum() == 182


def test_undp_annex():
    found = study("undp_annex_2018").gdi
    assert one(found, unit="India").gdi == six(0.841023) and len(rows(found, level="Country")) == 195


def test_acs_states():
    results = study("us_acs_states")
    assert [one(results.gpi, name=name).gpi for name in ("Utah", "Alaska")] == [six(0.910053), six(1.284133)]
    assert joined(results) == 52


def test_acs_counties():
    results = study("us_acs_counties")
    row = one(results.gpi, level="state")
    assert (row.gpi, row.gpi_low, row.gpi_high, joined(results)) == (
        six(0.837866),
        six(0.819680),
        six(0.856264),
        41,
    )


def test_eurostat(real):
    results = study("eurostat_unemployment")
    latest = rows(results.gpi, year="2017")
    assert (one(latest, unit="AT12").gpi, one(latest, unit="AT12").disadvantaged) == (
        approx(4.2 / 5.3),
        "male",
    )
    assert says(one(latest, unit="AT11").reason, "mark.unreliable") and joined(results) == 322
    with refused_as("crs.not_degrees"):
        analyse(STUDIES / "eurostat_unemployment.toml", settings={"boundaries": {"crs": None}})


def test_ghana():
    results = study("ghana_literacy")
    row = one(results.gpi, unit="Savannah")
    assert (row.female, row.male, says(row.reason, "reason.design_effect")) == (30.9, 51.0, True)
    assert len(rows(results.gpi, level="region")) == joined(results) == 16
    assert results.table("join").polygons.sum() == 259


@pytest.mark.parametrize(
    ("table", "boundaries", "units", "national"),
    [
        ("gross_enrolment_2013_2016.csv", "india_states_2014.geojson", 38, "All India"),
        ("dropout_2012_2015.csv", "india_states_2014.geojson", 36, "All India"),
        ("census2011_pca.xlsx", "india_districts_2011.topo.json", 640, "India"),
    ],
)
def test_init_alone_gives_a_running_study(cli, real, table, boundaries, units, national):
    assert cli("init", real / "published/india" / table, real / "boundaries" / boundaries)[0] == 0
    results = analyse("study.toml")
    assert len(results.table("join").query("unit != ''")) == units and joined(results) >= 0.8 * units
    assert rows(results._outcome.panel.places, depth=0)["name"].tolist() == [national]


def test_no_name_lies_on_another_of_india_s_states():
    figure = study("india_gross_enrolment").figure()
    assert len(names_on(figure)) > 3
    assert_names_are_clear(figure)


def test_no_inset_s_box_touches_the_mainland_or_another_box():
    axes = study("us_acs_states").figure().axes[0]
    boxes = [patch.get_bbox() for patch in axes.patches]
    assert len(boxes) >= 2 and not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    for path in axes.collections[0].get_paths():
        for box in boxes:
            inside = box.count_contains(path.vertices)
            assert inside in (0, len(path.vertices))
    assert "Alaska" in {text.get_text() for text in axes.texts}
