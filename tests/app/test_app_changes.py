"""Each kind of change, made with the screen's own controls."""

import io
import shutil
import tomllib
import zipfile

import pandas as pd
import pytest
from conftest import ROOT, gdi_inputs, one, rows, says, squares
from pytest import approx

from subnat_gdi.app.wording import ScreenLanguage
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message, Remedy

from .tab import Tab

TOWNS = ["Alderney", "Birchwood", "Cedarville", "Dogwood", "Elmstead", "Firhill"]
LITERACY = [72, 88, 60, 70, 80, 40]
TOWNS_TABLE = (
    "district,literacy_female,literacy_male,zeta_female,zeta_male,population_female,population_male\n"
    + "".join(f"{name},{own},80,{own / 8},10,1000,1000\n" for name, own in zip(TOWNS, LITERACY, strict=True))
).encode()


def shapes(*names):
    return squares(district=list(names or TOWNS)).to_json().encode()


def units(tab, name="gpi"):
    return tab.result(name).dropna(subset="unit").query("level != 'national'")


def test_the_plan_goes_on_when_its_indicator_is_unticked_and_a_budget_can_be_cleared(tab):
    tab.add({"towns.csv": TOWNS_TABLE})
    tab.go("meaning")
    tab.use("better-1", "Lower is better")
    tab.go("plan")
    tab.use("by", "Literacy")
    tab.use("amount", "1,500,000")
    assert "Firhill" in tab.text("result") and tab.result("allocation").allocated.sum() == approx(1_500_000)
    tab.go("meaning")
    tab.use(tab.page.xpath("//label[contains(., 'literacy')]/input")[0])
    assert says(tab.text("notices"), "app.setting_dropped", name="literacy")
    assert tab.result("allocation").unit.tolist() == ["Birchwood"]
    tab.go("plan")
    tab.use("cap", "2,000,000")
    tab.use("amount", "")
    assert "budget" not in tab.study()


def test_a_change_that_cannot_run_is_refused_and_the_step_keeps_its_contents(tab):
    tab.add({"towns.csv": TOWNS_TABLE})
    tab.go("plan")
    tab.use("amount", "900")
    tab.use("cap", "400")
    before = tab.study()
    assert tab.use("floor", "500") and tab.use("amount", "-5") and tab.use("worst", "1.500.000")
    assert tab.study() == before and tab.shown("amount") == "900" and "Firhill" in tab.text("result")


def test_a_question_of_the_plan_is_answered_by_a_button(tab):
    tab.add({"towns.csv": TOWNS_TABLE})
    tab.go("plan")
    tab.use("by", "Zeta")
    assert tab.shown("by") == "Zeta" and tab.act("make", {"name": "report.html"})
    tab.use("Lower is better")
    assert tab.result("shortlist").unit.tolist() == ["Birchwood"]


def test_nameless_figures_are_named_and_their_quarters_averaged_for_the_plan(tab):
    rates = {"Ash": (20, 10), "Elm": (11, 13), "Oak": (9, 9)}
    lines = [f"{town},2023-Q{n + 1},{own[n]},8" for town, own in rates.items() for n in range(2)]
    tab.add({"t.csv": "\n".join(["district,period,female,male", *lines]).encode()})
    tab.go("meaning")
    tab.use("name-0", "Unemployment rate")
    assert tab.shown("better-0") == "Lower is better" and not tab.page.xpath("//*[@id='name-0']")
    tab.go("plan")
    tab.use("worst", "1")
    assert "Elm" in tab.text("result")
    tab.use("average", "Average each year's periods")
    assert tab.result("shortlist")[["unit", "female"]].to_numpy().tolist()[0] == ["Ash", 15]


def test_rows_stay_where_they_are_while_an_indicator_is_given_its_meaning_and_unit(tab):
    def order():
        return tab.page.xpath("//tbody//label/bdi/text()")

    tab.add({"towns.csv": TOWNS_TABLE})
    tab.go("meaning")
    assert order()[:2] == ["zeta", "literacy"] and "From 5 to 11" in tab.text("indicators")
    tab.use("better-1", "Lower is better")
    tab.use("kind-1", "Percentages")
    assert tab.shown("kind-1") == "Percentages" and not tab.page.xpath("//*[@id='unit-1']")
    tab.use("kind-1", "Averages or amounts")
    tab.use("unit-1", "hours")
    assert order()[:2] == ["zeta", "literacy"]
    assert tab.study()["indicator"] == {"zeta": {"lower_is_better": True, "kind": "amount", "unit": "hours"}}


def test_an_indicators_settings_go_with_its_table(tab):
    tab.add(
        {
            "towns.csv": TOWNS_TABLE,
            "more.csv": b"district,omega_female,omega_male\nAlderney,1,2\nFirhill,2,2\n",
        }
    )
    tab.change("indicator.omega.label", "Renamed")
    tab.use(tab.page.xpath("//li[contains(., 'more.csv')]/button")[0])
    assert "indicator" not in tab.study() and set(tab.result("gpi").indicator) == {"literacy", "zeta"}
    tab.act("undo")
    assert tab.study()["indicator"] == {"omega": {"label": "Renamed"}}


def test_all_indicators_or_none_are_ticked_at_once(tab):
    tab.add({"towns.csv": TOWNS_TABLE})
    tab.go("meaning")
    assert not tab.use("none") and not tab.page.xpath("//input[@checked]")
    assert says(tab.go("report"), "app.meaning.none_ticked") and not tab.page.xpath("//iframe")
    tab.go("meaning")
    tab.use("only-1")
    assert set(tab.result("gpi").indicator) == {"zeta"}
    tab.use("all")
    assert set(tab.result("gpi").indicator) == {"zeta", "literacy", "population"}


@pytest.mark.parametrize(
    ("language", "typed", "number"),
    [
        ("id", "1.500.000", 1_500_000),
        ("es", "1.500,25", 1500.25),
        ("fr", "1 500 000,5", 1_500_000.5),
        ("hi", "15,00,000", 1_500_000),
        ("ar", "١٥٠٠", 1500),
        ("en", "1.5", 1.5),
        ("en", "1,5", None),
        ("pt", "1.5", None),
        ("es", "0.500", None),
        ("en", "1e9", None),
        ("en", "-", None),
    ],
)
def test_a_number_is_read_as_its_language_writes_it(language, typed, number):
    speech = ScreenLanguage(language)
    if number is None:
        with pytest.raises(InputError):
            speech.read_number(typed)
    else:
        assert speech.read_number(typed) == speech.read_number(speech.typed(number)) == number


def test_a_screen_has_a_messages_statement_alone_even_within_another():
    inner = Message("layout.duplicate_alike", remedies=[Remedy(Message("what.year"), {"table.year": "Y"})])
    message = Message("layout.duplicate", first=2, second=3, identity=["A"], advice=inner)
    assert "--year" in str(message)
    assert ScreenLanguage().say(message).endswith("say which column tells them apart.")


def test_pointing_at_one_column_keeps_the_other_indicators(tab):
    tab.add({"t.csv": b"district,pay_female,pay_male,first,second\nNorth,8,10,3,4\nSouth,9,10,1,4\n"})
    for column, role in ((3, "Figures for women"), (4, "Figures for men")):
        tab.go(f"reading?column={column}")
        tab.use("role", role)
    tab.use("indicator-name", "land")
    assert tab.text("column-D") == "D Women land" and tab.text("column-C") == "C Men pay"
    found = units(tab).set_index(["indicator", "unit"]).gpi
    assert found.to_dict() == {
        ("pay", "North"): 0.8,
        ("pay", "South"): 0.9,
        ("land", "North"): 0.75,
        ("land", "South"): 0.25,
    }


def test_a_row_of_a_long_table_is_found_by_its_text(tab):
    tab.add({"t.csv": b"district,x_female,x_male\n" + b"".join(b"Town %d,1,2\n" % n for n in range(300))})
    tab.go("reading?table=0&find=town+250")
    assert tab.page.xpath("//*[@data-row]/@id")[:3] == ["row-1", "row-252", "row-253"]
    tab.where = "reading?table=0&find=Nowhere"
    assert '"Nowhere"' in tab.act("look")


def test_each_row_of_the_nation_is_marked_where_indicators_run_down(tab):
    places = ["Total", *TOWNS[:3]]
    lines = [f"{place},{name},{50 + n},60" for n, place in enumerate(places) for name in ("literacy", "pay")]
    tab.add({"t.csv": "\n".join(["district,indicator,female,male", *lines]).encode()})
    tab.go("reading")
    assert tab.page.xpath("//tr[contains(@class, 'nation')]//@id") == ["row-2", "row-3"]


def test_a_row_becomes_a_larger_place_and_not_the_nation(tab):
    lines = ["Upland,61,70", "Ash,50,70", "Elm,70,72", "Lowland,40,66", "Oak,35,60", "Yew,44,69"]
    tab.add({"t.csv": "\n".join(["place,literacy_female,literacy_male", *lines]).encode()})
    for row in (2, 5):
        tab.go(f"reading?row={row}")
        tab.use("role", "A larger place that holds the rows below it")
    gpi = tab.result("gpi")
    assert (one(gpi, unit="Elm").parent, one(gpi, unit="Oak").parent) == ("Upland", "Lowland")
    assert one(gpi, unit="Upland").level != "national"


def test_a_column_is_left_out_where_places_run_across(tab):
    tab.add({"t.csv": b"sex,Madrid,Sevilla,Valencia,Zaragoza\nFemale,50,60,70,80\nMale,80,80,80,80\n"})
    tab.go("reading?column=2")
    tab.use("role", "Nothing to use")
    assert set(units(tab).unit) == {"Madrid", "Valencia", "Zaragoza"}


def test_each_sex_is_given_its_own_word_and_rows_are_kept_by_their_labels(tab):
    lines = [
        f"{town},{kind},{word},{value + n}"
        for n, town in enumerate(TOWNS[:3])
        for kind in "PQ"
        for word, value in (("zz", 40), ("yy", 80))
    ]
    tab.add({"t.csv": "\n".join(["district,kind,who,rate", *lines]).encode()})
    tab.go("reading?column=2")
    tab.use("role", "The sex of each row")
    tab.use("sexes", "zz", "yy", "None")
    tab.go("reading?column=1")
    tab.use("keep", ["Q"])
    assert units(tab).dropna(subset="gpi").gpi.unique().tolist() == approx([40 / 80, 41 / 81, 42 / 82])
    assert tab.study()["table"][0]["keep"] == {"kind": ["Q"]}


def test_a_folder_is_taken_for_what_it_holds_and_a_missing_part_is_named(tab, tmp_path):
    squares(district=TOWNS).to_file(tmp_path / "towns.shp")
    parts = {f"all/gis/{path.name}": path.read_bytes() for path in tmp_path.iterdir()}
    others = (
        "all/gis/towns.shp.xml",
        "all/gis/towns.qmd",
        "all/gis/towns.qpj",
        "all/README.txt",
        "all/.DS_Store",
    )
    tab.add({"all/Licence holders.csv": TOWNS_TABLE, **parts, **dict.fromkeys(others, b"About these files")})
    assert tab.page.xpath("//*[@id='files']//strong//text()") == ["Licence holders.csv", "towns.shp"]
    assert not tab.page.xpath("//*[@id='notices']")
    refusal = tab.add({name: own for name, own in parts.items() if not name.endswith(".dbf")})
    assert says(refusal, "draft.parts_lacking", parts=["towns.dbf"])
    assert "On the map: 6 of 6" in tab.go("places")


def test_a_file_of_no_use_never_takes_away_the_map(tab):
    notes = b"item,remark\nOne,See the annex\nTwo,Not yet\n"
    tab.add(
        {
            "notes.csv": notes,
            "towns.csv": TOWNS_TABLE,
            "towns.geojson": shapes(),
            "far.geojson": shapes(*"XYZ"),
        }
    )
    assert says(tab.text("notices"), "app.files.was_set_aside", name="notes.csv")
    assert says(tab.text("notices"), "app.files.maps_fewer", name="far.geojson")
    assert says(tab.add({"other.geojson": shapes(*"PQR")}), "app.files.maps_fewer", name="other.geojson")
    assert "On the map: 6 of 6" in tab.go("places") and len(set(units(tab).unit)) == 6
    assert "notes.csv" in tab.saved().namelist()


def test_a_confirmed_pair_is_changed_or_taken_back_singly(tab):
    tab.add({"towns.csv": TOWNS_TABLE, "towns.geojson": shapes(*TOWNS[:4], "Elmsted", "Zone 9", "Zone 8")})
    tab.go("places")
    tab.use("accept-sure")
    tab.go("places?place=0")
    assert tab.shown("polygon") == "Choose…" and "Which is Firhill?" in tab.text("polygon")
    tab.use("polygon", "Zone 8")
    tab.go("places?pair=1")
    tab.use("polygon", "Zone 9")
    assert rows(tab.result("join"), method="alias").boundary_unit.tolist() == ["Elmsted", "Zone 9"]
    tab.use("Take it back")
    assert rows(tab.result("join"), method="alias").unit.tolist() == ["Firhill"]


def two_censuses(*sizes):
    header = "district,year,x_female_count,x_female_population,x_male_count,x_male_population"
    steady = [
        (name, year, 1000, 600) for name in ("Ash", "Elm", "Oak", "Box", "Bay") for year in (2001, 2011)
    ]
    lines = [
        f"{name},{year},{girls},{size},{size * 0.8:.0f},{size}"
        for name, year, size, girls in [*steady, *sizes]
    ]
    return {"t.csv": "\n".join([header, *lines]).encode()}


def test_a_split_is_confirmed_and_then_the_old_territory_is_compared(tab):
    tab.add(two_censuses(("Fir", 2001, 2000, 1000), ("Fir", 2011, 1000, 800), ("Yew", 2011, 1000, 400)))
    tab.go("places")
    tab.use("splits", ["Count Yew with Fir in 2011"])
    assert one(tab.result("gpi"), unit="Fir", year=2011).gpi == 0.75
    tab.go("files")
    tab.use(tab.page.xpath("//li[contains(., 'crosswalk.csv')]/button")[0])
    assert "crosswalk" not in tab.study()["table"][0]


def test_several_places_are_said_to_have_kept_their_borders(tab):
    tab.add(
        two_censuses(
            *[
                (name, year, size, 300)
                for name in ("Fir", "Yew")
                for year, size in ((2001, 2000), (2011, 900))
            ]
        )
    )
    tab.go("places")
    tab.use("unchanged", ["Fir", "Yew"])
    assert tab.study()["change"] == {"same_territory": ["Fir", "Yew"]}
    assert "territory" not in tab.result("change").to_csv()


def test_the_index_is_made_of_the_indicators_that_are_named_and_says_for_how_many_places(tab):
    inputs = pd.DataFrame([gdi_inputs(unit=name) for name in TOWNS])
    inputs.loc[4:, "income_female"] = None
    tab.add(
        {
            "t.csv": inputs.rename(columns=lambda name: name.replace("mean_schooling", "zeta"))
            .to_csv(index=False)
            .encode()
        }
    )
    assert says(tab.go("gdi"), "app.gdi.not_made")
    tab.use("input-mean_schooling", 'Use "zeta"')
    assert "made for 4 of 6" in tab.text("reach")
    assert one(tab.result("gdi"), unit="Alderney").gdi == approx(0.842706, abs=1e-6)


def test_an_adapted_index_is_put_together_one_dimension_at_a_time(tab):
    header = b"district,a_female,a_male,b_female,b_male,c_female,c_male\n"
    tab.add({"t.csv": header + b"North,40,80,30,60,10,20\nSouth,5,5,6,6,7,7\n"})
    tab.go("gdi")
    for dimension, name in (("health", "a"), ("education", "b"), ("income", "c")):
        assert not tab.use(f"adapt-{dimension}", name, "0", "100", "1", "Even")
    assert one(tab.result("gdi"), unit="North").gdi == approx(0.5)


def test_the_workbook_can_be_asked_for_whatever_the_study_says(tab):
    tab.add({"towns.csv": TOWNS_TABLE})
    tab.change("output.xlsx", False)
    assert (
        one(
            pd.read_excel(io.BytesIO(tab.download("results.xlsx")), "gpi", engine="openpyxl"),
            unit="Firhill",
            indicator="literacy",
        ).gpi
        == 0.5
    )


@pytest.mark.parametrize("release", ["third", "fourth"])
def test_a_stored_zip_opens_whole(tab, release):
    stored = ROOT / "tests/stored" / release / "saved_by_the_app.zip"
    tab.add({"study.zip": stored.read_bytes()})
    with zipfile.ZipFile(stored) as archive:
        assert tab.study() == tomllib.loads(archive.read("study.toml").decode())
        assert tab.saved().namelist() == archive.namelist()
    assert tab.result("allocation").set_index("unit").allocated.to_dict() == {
        "Firhill": 450,
        "Cedarville": 450,
    }
    assert (
        set(tab.result("join").status) == {"matched"} and "Abandono" in tab.download("report.html").decode()
    )


def test_a_stored_study_is_listed_with_its_history_and_takes_in_an_edit_by_hand(server):
    key = "5704ed000004"
    folder = shutil.copytree(ROOT / "tests/stored/fourth/study", server.workspaces.home.path / key)
    assert "Invented towns" in Tab(server.address).text("studies")
    with (folder / "study.toml").open("a") as file:
        file.write("\n[thresholds]\nband = [0.9, 1.1]\n")
    tab = Tab(server.address, key)
    assert tab.study()["thresholds"] == {"band": [0.9, 1.1]}
    tab.act("undo")
    assert "thresholds" not in tab.study() and tab.result("allocation").allocated.tolist() == [450, 450]
    tab.act("undo")
    assert "budget" not in tab.study()
    (folder / "study.toml").write_text('title = "Unfinished')
    tab.reload()
    assert (
        says(tab.text(), "app.edited_by_hand")
        and not tab.act("undo")
        and tab.study()["title"] == "Invented towns"
    )
