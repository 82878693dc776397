"""Survey estimates from person-level records."""

import shutil

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from conftest import needed, one, refused_as, says, squares, unavailable
from pytest import approx

from subnat_gdi import analyse, tabulate

DESIGN = {"weight": "w", "stratum": "stratum", "cluster": "psu"}
WANTED = {"unit": "district", "proportions": {"literacy": "reads:yes"}, "means": {"schooling": "years"}}


@pytest.fixture(scope="module")
def people():
    """A stratified cluster sample whose districts cut across its strata."""
    random, size = np.random.default_rng(0), 3000
    psu = random.integers(0, 60, size)
    years = random.binomial(14, 0.3 + 0.4 * random.random(60)[psu])
    return pd.DataFrame(
        {
            "district": np.array(["North", "South", "East"])[random.integers(0, 3, 60)[psu]],
            "stratum": psu // 10,
            # Clusters are numbered afresh in each stratum.
            "psu": psu % 10,
            "sex": random.choice(["Female", "Male"], size),
            "age": random.integers(15, 70, size),
            "w": random.uniform(20, 200, size).round(3),
            "reads": np.where(years > 5, "yes", "no"),
            "years": years,
        }
    )


@pytest.fixture
def saved(tmp_path):
    def save(frame, name="people.parquet", **options):
        frame.to_parquet(tmp_path / name) if name.endswith("parquet") else frame.to_csv(
            tmp_path / name, index=False, **options
        )
        return tmp_path / name

    return save


@pytest.mark.parametrize("design", [DESIGN, {"weight": "w", "stratum": "stratum"}, {"weight": "w"}])
def test_estimates_and_errors_agree_with_an_independent_library(people, saved, design):
    svy, pl = needed("svy"), needed("polars")
    ours = tabulate(saved(people), where="age>=25", **WANTED, **design).set_index("district")
    domain = (people.district + " " + people.sex.str.lower()).where(people.age >= 25, "young")
    frame = people.assign(
        domain=domain,
        literacy=100.0 * (people.reads == "yes"),
        schooling=people.years * 1.0,
        psu=people.stratum * 10 + people.psu,
    )
    sample = svy.Sample(
        pl.from_pandas(frame), svy.Design(wgt="w", stratum=design.get("stratum"), psu=design.get("cluster"))
    )
    for name in ("literacy", "schooling"):
        theirs = [
            found
            for found in sample.estimation.mean(name, by="domain").estimates
            if found.by_level[0] != "young"
        ]
        assert len(theirs) == 6
        for found in theirs:
            district, sex = found.by_level[0].split()
            assert ours.loc[district, [f"{name}_{sex}", f"{name}_{sex}_se"]].tolist() == approx(
                [found.est, found.se], abs=1e-6
            )
    assert ours.literacy_female_n["North"] == (domain == "North female").sum()


def test_the_table_is_one_that_a_study_reads(people, saved):
    found = analyse(tabulate(saved(people), **WANTED, **DESIGN), unit="district").gpi
    women = people[people.sex == "Female"]
    assert one(found, level="national", indicator="schooling").female == approx(
        np.average(women.years, weights=women.w)
    )
    assert dict(zip(found.indicator, found.kind, strict=True)) == {
        "literacy": "proportion",
        "schooling": "amount",
    }


def test_every_format_gives_the_same_table(people, saved, tmp_path):
    expected = tabulate(saved(people), **WANTED, **DESIGN)
    coded = people.assign(sex=np.where(people.sex == "Male", 1, 2), reads=(people.reads == "yes") * 1)
    labels = {"sex": {1: "male", 2: "female"}, "reads": {0: "No", 1: "Yes"}}
    pyreadstat.write_dta(coded, tmp_path / "people.dta", variable_value_labels=labels)
    pyreadstat.write_sav(coded, tmp_path / "people.sav", variable_value_labels=labels)
    (tmp_path / "parts").mkdir()
    saved(people[:1000], "parts/a.parquet")
    saved(
        people[1000:].iloc[:, ::-1].rename(columns=str.upper).assign(SEX=people.sex.str[0]), "parts/b[1].csv"
    )
    cases = [
        ([saved(people, "people.csv"), saved(people[:0], "nobody.csv")], {}),
        (saved(people.reindex([-1, *people.index]), "empty_row.csv"), {}),
        (saved(people, "euro.csv", sep=";", decimal=","), {"decimal": ","}),
        (tmp_path / "people.dta", {}),
        (tmp_path / "people.sav", {}),
        ([tmp_path / "parts", tmp_path / "parts/a.parquet"], {}),
        (saved(coded, "coded.parquet"), {"female": 2, "male": 1, "proportions": {"literacy": "reads"}}),
    ]
    for files, options in cases:
        pd.testing.assert_frame_equal(tabulate(files, **WANTED | DESIGN | options), expected)


@pytest.mark.parametrize(
    ("change", "encoding"),
    [
        (lambda text: text, "cp1252"),
        (lambda text: text, "utf-16"),
        (lambda text: text, "utf-8-sig"),
        (lambda text: "Survey of 2020,,\n\n# round 2\n" + text, "utf-8"),
        (lambda text: "sep=;\r\n" + text.replace(",", ";"), "utf-8"),
        (lambda text: text.replace("\n", "\r\n", 100) + "   \n,,\n", "utf-8"),
    ],
)
def test_csv_records_as_people_save_them(people, saved, write, change, encoding):
    people = people.assign(district=people.district.replace("East", "Fès"))
    path = write(change(people.to_csv(index=False)), encoding=encoding)
    # One accented letter fits many encodings.
    found = tabulate(path, encoding=encoding if encoding == "cp1252" else None, **WANTED, **DESIGN)
    pd.testing.assert_frame_equal(found, tabulate(saved(people), **WANTED, **DESIGN))


def test_a_record_with_a_cell_too_many_is_refused(write):
    with refused_as("records.unreadable_text") as refusal:
        tabulate(write("district,sex,years\nA,F,3\nA,M,4,5\n"), unit="district", means={"y": "years"})
    assert "A,M,4,5" in refusal.value.messages[0].values["cause"]


def test_what_is_set_aside_is_reported(people, saved, caplog):
    frame = people.assign(
        years=people.years.mask(people.index < 30, 98), sex=people.sex.mask(people.index >= 2990, "Other")
    )
    frame.loc[frame.stratum == 5, "psu"] = 0
    table = tabulate(saved(frame), missing=[98], **WANTED, **DESIGN)
    warnings = " ".join(table.attrs["warnings"])
    assert says(warnings, "records.unanswered", name="schooling", count=30)
    assert says(warnings, "records.of_further_sex", count=10)
    assert says(warnings, "records.lone_clusters", count=1)
    assert caplog.messages == table.attrs["warnings"]
    assert table.schooling_female.max() < 14 and table.schooling_female_se.notna().all()


@pytest.mark.parametrize(("mean", "is_normalised"), [(1, True), (1e6, True), (110, False)])
def test_weights_that_count_no_people_are_told(people, saved, mean, is_normalised):
    table = tabulate(saved(people.assign(w=people.w * mean / people.w.mean())), weight="w", **WANTED)
    assert says(" ".join(table.attrs["warnings"]), "records.normalised_weights") == is_normalised


def test_a_lone_cluster_is_measured_from_the_overall_mean(saved):
    frame = pd.DataFrame(
        {"district": "A", "stratum": [1, 1, 2], "psu": [1, 2, 1], "years": [2, 4, 9], "w": 1}
    )
    table = tabulate(
        saved(pd.concat([frame.assign(sex=sex) for sex in "FM"])),
        unit="district",
        means={"y": "years"},
        min_records=1,
        **DESIGN,
    )
    # Residuals from 5 are -3, -1 and 4: the first stratum gives 2 × (1 + 1), the lone cluster 4².
    assert table.y_female_se[0] == approx(20**0.5 / 3)


@pytest.mark.parametrize(
    ("change", "options", "code", "values"),
    [
        ({"years": "ten"}, {}, "records.not_numbers", {"examples": "ten"}),
        ({"w": -1}, {}, "records.bad_weights", {"column": "w"}),
        ({"psu": None}, {}, "records.no_design", {}),
        ({"sex": 1}, {}, "records.sexes_unknown", {"column": "sex"}),
        ({}, {"unit": "distrct"}, "choice.near", {"choice": "district"}),
        ({}, {"where": "age>200"}, "records.none_pass", {"tests": "age>200"}),
        ({}, {"where": "age"}, "records.not_a_test", {"text": "age"}),
    ],
)
def test_bad_records_are_refused(people, saved, change, options, code, values):
    with refused_as(code, **values):
        tabulate(saved(people.assign(**change), "people.csv"), **WANTED | DESIGN | options)


def test_records_with_coordinates_are_placed_in_polygons(people, saved):
    x = people.district.map({"North": 10.5, "South": 11.5, "East": 50})
    where = {
        "longitude": "x",
        "latitude": "y",
        "boundaries": squares(district=["North", "South"]),
        "boundary_unit": "district",
    }
    table = tabulate(
        saved(people.drop(columns="district").assign(x=x, y=0.5)),
        **WANTED | {"unit": None},
        **DESIGN,
        **where,
    )
    pd.testing.assert_frame_equal(
        table, tabulate(saved(people), **WANTED, **DESIGN)[1:].reset_index(drop=True)
    )
    assert says(table.attrs["warnings"][0], "records.in_no_polygon", count=(x == 50).sum())


ODD_NAME, ODD_VALUE = "a\"b'; DROP TABLE x; -- `c`.d", "it's') OR 1=1 --"


def odd(people):
    frame = people.rename(columns={"district": ODD_NAME}).assign(
        kind=np.where(people.age > 40, ODD_VALUE, "other")
    )
    return frame, {**WANTED, **DESIGN, "unit": ODD_NAME, "where": f"kind={ODD_VALUE}"}


@pytest.mark.parametrize("name", ["people.parquet", "people.csv"])
def test_names_and_values_stay_text(people, saved, name):
    frame, options = odd(people)
    table = tabulate(saved(frame, name), **options)
    assert table.columns[0] == ODD_NAME and table.filter(like="_n").sum().sum() == (people.age > 40).sum()


@pytest.fixture
def java(monkeypatch):
    if not shutil.which("java"):
        unavailable("Spark needs Java")
    # On so few records, checking and compiling Spark's code takes longer than the work.
    options = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmn300m"
    spark = "-Dspark.sql.codegen.wholeStage=false -Dspark.sql.codegen.factoryMode=NO_CODEGEN"
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", f"{options} {spark}")


def test_spark_reads_awkward_files_as_duckdb_does(java, tmp_path):
    folder = tmp_path / "[2020]" / "round={1}"
    folder.mkdir(parents=True)
    (folder / "a.csv").write_text('district,note,sex,years\nA,"moved\nB,x,F,9",F,2\nA,,M,3\n')
    for name, years in (("b*.parquet", [4, 6]), ("_c.parquet", [6, 9])):
        pd.DataFrame({"district": "A", "sex": ["F", "M"], "years": years}).to_parquet(folder / name)
    years_by_district = {"unit": "district", "means": {"y": "years"}, "min_records": 1}
    spark = {"engine": "spark", "master": "local[1]"}
    for engine in ({}, spark):
        table = tabulate(folder, **years_by_district, **engine)
        assert table[["district", "y_female", "y_male"]].to_numpy().tolist() == [["A", 4, 6]]
    (folder / "d.csv").write_text("district,sex,years\nA,F,3\nA,M,4,5\n")
    with refused_as("records.unreadable_text") as refusal:
        tabulate(folder, **years_by_district, **spark)
    assert "A,M,4,5" in refusal.value.messages[0].values["cause"]


def test_spark_and_duckdb_give_equal_tables(java, people, saved):
    frame, options = odd(people.assign(years=people.years.mask(people.index < 30)))
    names = frame[ODD_NAME].mask(frame.index % 7 == 0, frame[ODD_NAME].str.upper())
    with_a_hamlet = frame.assign(**{ODD_NAME: names.mask(frame.index < 8, "Hamlet")})
    for files, changes in (
        (saved(with_a_hamlet, "hamlet.parquet"), {"parents": "stratum"}),
        (saved(frame, "people.csv"), {"cluster": None, "groups": "kind", "where": "age<60"}),
    ):
        spark = tabulate(files, engine="spark", master="local[2]", **options | changes)
        pd.testing.assert_frame_equal(spark, tabulate(files, **options | changes), rtol=1e-9)


def test_the_command_never_replaces_a_file_unasked(cli, people, saved, tmp_path):
    run = (
        "tabulate",
        saved(people),
        "--unit",
        "district",
        "--proportion",
        "long=years>=10",
        "--out",
        "table.csv",
    )
    assert [cli(*run)[0], cli(*run)[0], cli(*run, "--overwrite")[0]] == [0, 2, 0]
    assert one(pd.read_csv(tmp_path / "table.csv"), district="East").long_male == approx(
        100 * (people.query("district == 'East' and sex == 'Male'").years >= 10).mean()
    )
