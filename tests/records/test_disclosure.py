"""No figure of a few people is shown, or can be worked out from what is."""

from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import one, says
from pytest import approx
from scipy.linalg import null_space

from subnat_gdi import analyse, tabulate

PEOPLE = Path(__file__).parents[1] / "cases" / "findings" / "people.csv"


def test_hamlets_only_woman_is_withheld_and_still_counted(cli, tmp_path):
    wanted = ("--mean", "earnings", "--proportion", "hiv_positive=hiv:yes")
    code, _, warnings = cli("tabulate", PEOPLE, "--unit", "district", *wanted, "--out", "t.csv")
    table = pd.read_csv(tmp_path / "t.csv").set_index("district")
    assert code == 0
    assert says(warnings, "records.withheld", name="earnings", count=2, least=10)
    assert set(table.loc["Hamlet"].dropna()) == set(table.loc["Alder"].dropna()) == {"suppressed"}
    found = analyse(tmp_path / "t.csv", unit="district").gpi
    women = pd.read_csv(PEOPLE).query("sex == 'Female'")
    assert one(found, level="national", indicator="earnings").female == approx(women.earnings.mean())
    hamlet = one(found, unit="Hamlet", indicator="earnings")
    assert np.isnan(hamlet.female)
    assert says(hamlet.reason, "mark.shown", text="suppressed")


def test_the_limit_can_be_changed():
    table = tabulate(PEOPLE, unit="district", means={"pay": "earnings"}, min_records=1)
    assert table.district.tolist() == ["Alder", "Birch", "Hamlet"]
    assert table.pay_female[2] == 48213
    assert tabulate(PEOPLE, unit="district", means={"pay": "earnings"}, min_records=100).pay_male.isna().all()


def test_a_negative_mean_beside_a_mark_reads_back(cli, tmp_path):
    people = pd.read_csv(PEOPLE)
    people.assign(z=-people.earnings / 100.5).to_csv(tmp_path / "z.csv", index=False)
    assert cli("tabulate", "z.csv", "--unit", "district", "--mean", "z", "--out", "t.csv")[0] == 0
    written = pd.read_csv(tmp_path / "t.csv").z_female[1]
    assert float(written.replace("−", "-")) == approx(-526.85 / 100.5)


def survey(seed):
    """Invented people, in cells of very unequal size, of which some are empty."""
    random = np.random.default_rng(seed)
    cells = pd.MultiIndex.from_product(
        [range(14), ["rural", "urban"], ["young", "old"], ["female", "male"]],
        names=["district", "area", "age", "sex"],
    ).to_frame(index=False)
    sizes = random.choice([0, 1, 4, 12, 30], len(cells), p=[0.05, 0.02, 0.02, 0.3, 0.61])
    people = cells.loc[cells.index.repeat(sizes)].reset_index(drop=True)
    return people.assign(
        state="S" + np.minimum(people.district // 4 + (people.district == 13), 4).astype(str),
        district="D" + people.district.astype(str),
        pay=random.integers(100, 700, len(people)),
        psu=random.integers(0, 40, len(people)),
    )


@pytest.mark.parametrize(("seed", "groups"), [(0, []), (1, ["area"]), (2, ["area"]), (3, ["area", "age"])])
def test_no_small_cell_can_be_worked_out(tmp_path, seed, groups):
    people, least = survey(seed), [90, 30, 10][len(groups)]
    people.to_parquet(tmp_path / "a.parquet")
    wanted = {"unit": "district", "parents": "state", "means": {"pay": "pay"}, "min_records": least}
    # The table itself, and those with fewer groups that might be published beside it.
    choices = [list(some) for size in range(len(groups) + 1) for some in combinations(groups, size)]
    tables = [(some, tabulate(tmp_path / "a.parquet", groups=some, **wanted)) for some in choices]
    for sex, own in people.groupby("sex"):
        cells, known = own.groupby(["state", "district", *groups]).size().rename("records").reset_index(), []
        for some, table in tables:
            shown, keys = table[table[f"pay_{sex}"].notna()], ["state", "district", *some]
            names = shown[keys].to_numpy()[:, None]
            covers = ((names == cells[keys].to_numpy()) | (names == "Total")).all(axis=2)
            assert (covers @ cells.records).tolist() == shown[f"pay_{sex}_records"].tolist()
            assert shown[f"pay_{sex}_records"].min() >= least
            known += list(covers)
        small = (cells.records < least).to_numpy()
        assert small.any()
        assert (np.abs(null_space(np.array(known, dtype=float))[small]).max(axis=1) > 1e-8).all()


def test_two_tiny_places_do_not_hide_each_other(write):
    sizes = {"A": 1, "B": 2, "C": 20, "D": 30}
    rows = [f"{place},{sex},{100 + n}" for place, size in sizes.items() for n in range(size) for sex in "FM"]
    table = tabulate(write("\n".join(["district,sex,pay", *rows])), unit="district", means={"pay": "pay"})
    assert table.dropna().district.tolist() == ["D", "Total"]


@pytest.mark.parametrize(
    ("women", "shown"),
    [
        ({"A": (12, 12), "B": (20, 5), "C": (40, 9)}, ["C"]),
        ({"A": (29, 0), "B": (20, 5), "C": (40, 9)}, ["C"]),
        # The total less C and D would show that all 24 said yes.
        ({"A": (12, 12), "B": (12, 12), "C": (40, 9), "D": (50, 9)}, ["D"]),
        ({"A": (12, 12), "B": (12, 0), "C": (40, 9), "D": (50, 9)}, ["C", "D"]),
        ({"A": (30, 0), "B": (12, 11)}, ["A", "B"]),
    ],
)
def test_a_few_people_who_all_gave_one_answer_are_withheld(write, women, shown):
    """Each place has its number of women, and of those who said yes."""
    rows = [f"{place},F,{int(n < yes)}" for place, (size, yes) in women.items() for n in range(size)]
    rows += [f"{place},M,{n % 2}" for place in women for n in range(60)]
    table = tabulate(
        write("\n".join(["district,sex,ill", *rows])), unit="district", proportions={"ill": "ill"}
    )
    assert table.dropna().query("district != 'Total'").district.tolist() == shown


def test_a_total_has_the_error_of_its_own_records(tmp_path):
    people = survey(1)
    people.loc[:20, "district"] = None
    people.to_parquet(tmp_path / "a.parquet")
    wanted = {"means": {"pay": "pay"}, "cluster": "psu", "groups": "area"}
    table = tabulate(tmp_path / "a.parquet", unit="district", parents="state", min_records=20, **wanted)
    totals = (
        table.query("district == 'Total' and state != 'Total' and area != 'Total'")
        .dropna()
        .drop(columns="district")
    )
    states = tabulate(tmp_path / "a.parquet", unit="state", where="district!=none", min_records=1, **wanted)
    assert len(totals) > 3
    expected = states.merge(totals[["state", "area"]])
    pd.testing.assert_frame_equal(totals.reset_index(drop=True), expected, check_dtype=False)


def test_a_place_s_total_counts_the_groups_that_are_withheld(cli, tmp_path):
    cells = {("A", "x"): 30, ("A", "y"): 3, ("B", "x"): 30, ("B", "y"): 20, ("C", "x"): 40, ("C", "y"): 25}
    people = pd.DataFrame(
        {"district": place, "caste": caste, "sex": sex, "pay": 100 + n + 200 * (caste == "y" and sex == "F")}
        for (place, caste), size in cells.items()
        for n in range(size)
        for sex in "FM"
    )
    people.to_csv(tmp_path / "people.csv", index=False)
    wanted = ("--unit", "district", "--group", "caste", "--mean", "pay", "--out", "t.csv")
    assert cli("tabulate", "people.csv", *wanted)[0] == 0
    found = analyse(tmp_path / "t.csv", unit="district", groups="caste").gpi
    assert found.query("unit == 'A' and group in ['x', 'y']").female.isna().tolist() == [True, True]
    everyone, women = found[found.group.fillna("") == ""], people.query("sex == 'F'")
    assert one(everyone, level="national").female == approx(women.pay.mean())
    for place, pay in women.groupby("district").pay.mean().items():
        assert one(everyone, unit=place).female == approx(pay)


def test_two_groups_totals_do_not_together_give_a_cell_away(write):
    # With no old townspeople in A, its young less its townspeople are its three young villagers.
    sizes = {("A", "rural", "young"): 3, ("A", "urban", "old"): 0}
    cells = list(product("ABCD", ["rural", "urban"], ["young", "old"]))
    rows = [
        f"{','.join(cell)},{sex},{100 + n}"
        for cell in cells
        for n in range(sizes.get(cell, 20))
        for sex in "FM"
    ]
    people = write("\n".join(["district,area,age,sex,pay", *rows]))
    shown = tabulate(people, unit="district", groups=["area", "age"], means={"pay": "pay"}).dropna()
    names, filled = (
        shown[["district", "area", "age"]].to_numpy()[:, None],
        [one for one in cells if sizes.get(one, 20)],
    )
    covers = ((names == np.array(filled)) | (names == "Total")).all(axis=2)
    assert np.abs(null_space(covers.astype(float))[0]).max() > 1e-8
    assert len(shown.query("area == 'Total' and age == 'Total'")) == 5
