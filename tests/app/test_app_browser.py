"""What only a browser shows: clicks, typing, the map and the keyboard."""

import re
import zipfile

import pandas as pd
import pytest
from conftest import counts, one, squares
from playwright.sync_api import expect
from pytest import approx

from subnat_gdi.places.gazetteer_outlines import outlines

TOWNS = ["Alderney", "Birchwood", "Cedarville", "Dogwood", "Elmstead", "Firhill"]


@pytest.fixture
def towns(tmp_path):
    """A folder with a table, and a shapefile in which one name is misspelt and a speck has another."""
    folder = tmp_path / "towns"
    folder.mkdir()
    table = counts([72, 88, 60, 70, 80, 40], [80] * 6, 100).rename(columns={"unit": "district"})
    table.assign(district=TOWNS).rename(columns=lambda x: x.replace("x_", "literacy_")).to_csv(
        folder / "t.csv", index=False
    )
    shapes = squares(district=[*TOWNS[:4], "Elmsted", "Zone 9"])
    shapes.loc[5:, "geometry"] = shapes[5:].scale(0.002, 0.002)
    shapes.to_file(folder / "towns.shp")
    return folder


def test_a_file_that_needs_nothing_reaches_its_map_in_two_clicks(user, write):
    rows = [f"{name};{45 + n % 9},5;60,0" for n, name in enumerate(outlines("ESP")["name"])]
    user.choose(write("Provincia;Tasa de empleo Mujeres;Tasa de empleo Hombres\n" + "\n".join(rows)))
    assert re.search("52 (provinces|areas) of Spain", user.text(".understood"))
    assert user.text("#column-B") == "B Women Tasa de empleo"
    user.press("Show the report")
    expect(user.page.frame_locator("#report").locator("canvas").first).to_be_visible()
    user.go("downloads")
    user.page.wait_for_selector(".pictures img[src]")
    expect(user.page.locator(".pictures img")).not_to_have_js_property("naturalWidth", 0)
    assert user.results("gpi")[0].gpi.min() == approx(45.5 / 60)
    assert user.download(".pdf").read_bytes().startswith(b"%PDF")


def test_a_question_points_at_its_cell_and_is_answered_by_keyboard(user, write):
    user.choose(write('district,wage_female,wage_male\nNorth,"1,870","1,020"\nSouth,"1,900","1,950"\n'))
    expect(user.page.locator("td.marked")).to_have_text(re.compile("1,[08]"))
    user.page.locator(".problem .answers button[data-sent*='\".\"']").press("Enter")
    user.wait()
    assert one(user.another_tab().result("gpi"), unit="North").female == 1870


def test_a_speck_is_clicked_on_the_zoomed_map_and_the_zip_gives_the_same_results(user, towns, cli, tmp_path):
    user.page.set_input_files("#folder-chooser", towns)
    user.wait()
    user.go("places")
    user.press("It is Elmsted")
    user.press("Choose its shape")
    assert user.page.input_value("#polygon-1") == ""
    whole = user.page.get_attribute("#join-map svg", "viewBox")
    user.page.hover("path.dot", force=True)
    user.page.mouse.wheel(0, -100)
    expect(user.page.locator("#join-map svg")).not_to_have_attribute("viewBox", whole)
    speck = user.page.locator("path.dot").bounding_box()
    user.page.mouse.click(speck["x"] + speck["width"] / 2 + 3, speck["y"] + speck["height"] / 2)
    user.wait()
    assert user.text(".standfirst") == "On the map: 6 of 6 districts."
    (gpi,) = user.results("gpi")
    zipfile.ZipFile(user.download("study.zip")).extractall(tmp_path / "unpacked")
    assert cli("run", "unpacked/study.toml", "--out", "out", "--strict")[0] == 0
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "out/gpi.csv", dtype={"unit": str}), gpi)
    assert one(pd.read_csv(tmp_path / "out/join.csv"), unit="Firhill").boundary_unit == "Zone 9"


def test_a_folder_is_dragged_onto_the_page(user, towns):
    (towns / "gis").mkdir()
    for part in towns.glob("towns.*"):
        part.rename(towns / "gis" / part.name)
    (towns / "README.txt").write_text("About these files")
    drag = {"x": 300, "y": 300, "data": {"items": [], "files": [str(towns)], "dragOperationsMask": 1}}
    browser = user.page.context.new_cdp_session(user.page)
    for kind in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": kind, **drag})
    user.wait()
    user.go("files")
    assert user.page.locator("#files strong").all_inner_texts() == ["t.csv", "towns.shp"]


def test_quick_changes_are_each_a_step_and_a_refusal_stands_beside_its_field(user, towns):
    user.choose(towns / "t.csv")
    user.go("plan")
    user.page.fill("#worst-1", "2")
    user.page.fill("#amount-1", "1,500")
    user.page.focus("#language-1")
    user.page.select_option("#language-1", label="español")
    user.page.click("#step-plan")
    user.wait()
    assert user.page.input_value("#worst-1") == "2" and re.fullmatch(
        r"1\.?500", user.page.input_value("#amount-1")
    )
    user.type("cap", "1.5")
    assert "«1.5» no es un número" in user.text("#cap #refusal") and user.page.input_value("#cap-1") == ""
    user.page.reload()
    user.click("#undo")
    user.click("#undo")
    assert [user.page.input_value(f"#{name}-1") for name in ("worst", "amount")] == ["2", ""]
    user.click("#redo")
    user.go("report")
    user.page.fill("#title-1", "<b>Our towns</b>")
    saved = zipfile.ZipFile(user.download("study.zip")).read("study.toml").decode()
    assert "<b>Our towns</b>" in saved and "amount = 1500" in saved
    user.page.go_back()
    expect(user.page.frame_locator("#report").locator("body")).to_contain_text("<b>Our towns</b>")

    user.press("All studies")
    study = user.page.locator("#studies li", has_text="Our towns")
    study.get_by_role("button", name="Delete").first.click()
    study.locator("[data-delete]").click()
    expect(study).to_have_count(0)
