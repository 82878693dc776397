"""Whole jobs on published files, from an empty start and by clicks alone."""

import re

import docx
import pandas as pd
from conftest import one, rows
from pytest import approx


def test_indonesias_four_files_give_the_official_index_a_budget_and_a_memo(user, real):
    folder = real / "jobs/indonesia"
    user.choose(*(folder / f"{name}.xlsx" for name in ("ahh", "hls", "rls", "pengeluaran")))
    user.press("Use the goalposts of BPS")
    user.page.select_option("#language-1", label="Indonesia")
    user.go("plan")
    user.type("worst", "10")
    user.type("amount", "1.500.000.000")
    user.type("currency", "Rp")
    assert "Asmat" in user.text("#result ol")

    gdi, funded = user.results("gdi", "allocation")
    gdi = rows(gdi, year=2021)
    # BPS publishes 53.7 and 91.27.
    assert one(gdi, unit="Asmat").gdi == approx(0.537, abs=5e-4)
    assert one(gdi, level="national").gdi == approx(0.9127, abs=5e-4)
    assert len(funded) == 10 and funded.allocated.sum() == approx(1_500_000_000) and funded.unit[0] == "Asmat"
    memo = docx.Document(user.download("memo.docx"))
    assert any("Asmat" in cell.text for table in memo.tables for row in table.rows for cell in row.cells)


def test_indias_five_files_give_a_plan_for_bihar(user, real):
    files = ["offices/ind_orgi_ahs.csv", "tidy/india_districts_2011.csv", "tidy/india_states_gdi.csv"]
    files += ["jobs/india_plfs_wages_2019.csv", "boundaries/india_districts_2011.topo.json"]
    user.choose(*(real / name for name in files))
    user.go("meaning")
    user.click("#none")
    user.go("reading")
    # The wage table's headings stand over the wrong columns. Those on the right are of all workers.
    user.press("india_plfs_wages_2019.csv")
    user.press("More choices")
    user.press("Guess nothing")
    user.press("A zero means")
    for line, switch in (("row-5", "header"), ("row-42", "last_row")):
        user.click(f"#{line}")
        user.click(f"#switch-{switch}")
    for column, role in zip("IH", ("Figures for women", "Figures for men"), strict=True):
        user.click(f"#column-{column}")
        user.pick("role", role)
    user.type("indicator-name", "wage")
    user.click("#column-A")
    user.pick("role", "The places, or their codes")

    user.go("places")
    user.click("#accept-all")
    user.go("gdi")
    user.page.locator("#years li", has_text="india_states_gdi").locator("select").select_option(label="2011")
    user.click("#estimate")
    assert re.search(r"made for 2[78]\d of 64\d districts", user.text("#reach"))
    user.go("plan")
    user.pick("within", "BIHAR")
    user.type("worst", "10")
    user.type("amount", "500,000,000")
    user.type("cap", "60,000,000")

    funded, gdi = user.results("allocation", "gdi")
    gdi = rows(gdi, parent="BIHAR").dropna(subset="gdi")
    assert len(funded) == 10 and set(funded.parent) == {"BIHAR"}
    assert funded.allocated.sum() == approx(500_000_000) and funded.allocated.max() <= 60_000_000
    assert gdi.nsmallest(1, "gdi").name.item() == funded.name[0] and funded.name[0] in user.download(
        "report.html"
    ).read_text("utf-8")
    # Bihar's casual wages are 192.73 and 317.45 rupees, and the survey gives Patna's work participation.
    survey = one(pd.read_csv(real / files[0]), State_District_Name="Patna")
    working = [
        survey[f"GG_Work_Participation_Rate_15_Years_And_Above_{sex}_Total"] for sex in ("Female", "Male")
    ]
    patna = one(gdi[gdi.group.isna()], name="Patna")
    assert patna.income_female / patna.income_male == approx(192.73 / 317.45 * working[0] / working[1])


def test_brazils_workbook_gives_an_index_for_its_27_states(user, real):
    user.choose(real / "more_offices/bra_pnud_idhm.xlsx")
    user.press('Only "UF"')
    user.go("gdi")
    user.pick("hdi", "IDHM")
    assert "made for 27 of 27" in user.text("#reach")
    user.go("meaning")
    user.click("#none")
    gdi = rows(user.results("gdi")[0], year=2021).dropna(subset="gdi")
    assert (gdi.level != "national").sum() == 27
    assert one(gdi, name="Bahia").gdi == approx(0.730 / 0.653)
    user.go("places")
    assert "27 of 27" in user.text(".standfirst")
