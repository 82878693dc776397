"""Whole jobs, with no wording of the user's own: every output tells the same story."""

from collections import Counter

import pandas as pd
import pytest
from conftest import one, refused_as, rows, says
from matplotlib.colors import to_hex
from matplotlib.text import Text
from pytest import approx

from report.figures.drawn import assert_names_are_clear, names_on
from report.reading import Memo, paragraph, said, story, text_of
from subnat_gdi import InputError, analyse, example
from subnat_gdi.drafting.draft import draft_files
from subnat_gdi.drafting.writing import as_toml
from subnat_gdi.report import document
from subnat_gdi.report.page.embed import embed
from subnat_gdi.report.page.report import report

pytestmark = pytest.mark.usefixtures("kept_stages")

SCREEN_COLUMNS, SCREEN_LINES = 100, 30


@pytest.fixture(autouse=True)
def no_pictures_in_documents(monkeypatch):
    for name in ("map_of", "funded_map"):
        monkeypatch.setattr(document, name, lambda *_: [])


def assert_one_story(results, folder, subject, headline, worst):
    """Every output has the headline, and any that gives the lead gives it whole. Returns the memo and map."""
    outcome, told, summary = results._outcome, story(results), results.summary()
    assert (told.subject.name, told.subject.year) == subject
    assert said(results, told.headline) == headline
    assert outcome.panel.places["name"][told.places[0]] == worst
    assert " ".join(summary.splitlines()[-1].split()) == paragraph(results)
    assert sum(len(line) // SCREEN_COLUMNS + 1 for line in summary.splitlines()) <= SCREEN_LINES
    lead, memo = [said(results, line) for line in told.lead], Memo(results, folder)
    for text in (text_of(report(outcome)), text_of(results.brief(outcome.panel.places["unit"][0]))):
        assert all(line in text for line in [headline, *lead])
    assert headline in " ".join(memo.paragraphs[:4])
    assert all(said(results, line) in memo.text for line in (told.support if outcome.plan else told.lead))
    if not outcome.join:
        return memo, None
    figure = results.figure()
    assert headline in " ".join(" ".join(text.get_text() for text in figure.findobj(Text)).split())
    assert worst in names_on(figure)
    assert headline in text_of(embed(outcome))
    return memo, figure


def test_the_demo(tmp_path):
    results = analyse(example())
    headline = "Human development is 15% lower for women than for men (Morocco, 2024)"
    assert_one_story(results, tmp_path, ("gdi", "2024"), headline, "Al Haouz")
    # The census has 16.8% of women in the labour force, and 67.1% of men.
    assert paragraph(results).endswith("participation has the widest gap: 16.8% for women and 67.1% for men.")


def test_the_demo_has_a_gdi_for_every_province_anchored_to_undps():
    results = analyse(example())
    gdi = rows(results.gdi, group="")
    provinces = rows(gdi, level="province")
    assert one(gdi, level="national").gdi == approx(0.851, abs=0.001)
    assert len(provinces) == 75 and (provinces.gdi_low < provinces.gdi).all()
    assert "stable" not in set(provinces.stability)
    assert set(provinces.mean_schooling_origin) == {"modelled"}
    assert set(provinces.life_expectancy_origin) == {"borrowed"}


@pytest.fixture(scope="module")
def indonesia(real, tmp_path_factory):
    """The study that is drafted from the four inputs, the official index and the boundaries."""
    folder = tmp_path_factory.mktemp("indonesia")
    draft = draft_files(sorted((real / "jobs" / "indonesia").iterdir()), folder)
    (folder / "study.toml").write_text(as_toml(draft), "utf-8")
    return folder / "study.toml"


def test_indonesia_s_four_files_give_its_official_index(real, indonesia):
    with refused_as("gdi.money.other") as asked:
        analyse(indonesia)
    assert asked.value.answers[0].options == {"settings": {"gdi": {"method": "bps"}}}
    results = analyse(indonesia, gdi_method="bps")
    published = real / "jobs" / "indonesia" / "ipg.xlsx"
    sheet = pd.read_excel(published, header=None, skiprows=3, usecols=[0, 1], engine="calamine")
    official, gdi = sheet.dropna().to_numpy(), rows(results.gdi, year="2021")
    ours = gdi.groupby(gdi.name.mask(gdi.level == "national", "INDONESIA")).gdi.apply(list)
    assert len(official) == 549
    assert all(min(abs(100 * gdi - value) for gdi in ours[name.strip()]) <= 0.05 for name, value in official)
    checked = rows(results.table("reconciliation"), across="published_ratio", year="2021")
    assert checked.status.value_counts().to_dict() == {"consistent": 549}


def test_indonesia_s_memo_for_500_billion_rupiah(indonesia, tmp_path):
    results = analyse(indonesia, gdi_method="bps", language="id", worst=25, budget=500e9, currency="Rp")
    # BPS publishes 91.27 for the nation, and 53.7 for Asmat.
    headline = "Pembangunan manusia perempuan 8,7% lebih rendah daripada laki-laki (Indonesia, 2021)"
    memo, _ = assert_one_story(results, tmp_path, ("gdi", "2021"), headline, "Asmat")
    assert memo.paragraphs[1].startswith("Alokasikan Rp 500 miliar kepada 25 kabupaten/kota")
    assert "BPS" in memo.paragraphs[3] and len(memo.tables[0]) == 25 + 1
    assert (memo.tables[0][0]["Wilayah"], memo.tables[0][0]["Indeks"]) == ("Asmat", "0,537")
    assert "di 549 dari 549 wilayah" in memo.text and "menjadi 8,7% pada 2021" in memo.text


def test_indonesia_s_published_index_by_itself(real, tmp_path):
    results = analyse(real / "jobs" / "indonesia" / "ipg.xlsx", worst=25, budget=500e9, currency="Rp")
    name = "Indeks Pembangunan Gender (IPG)"
    headline = f"{name}: 0.913, which puts women 8.7% below men (Indonesia, 2021)"
    memo, _ = assert_one_story(results, tmp_path, (name, "2021"), headline, "Asmat")
    assert memo.paragraphs[1].startswith("Share Rp 500 billion among the 25 ")
    assert (memo.tables[0][0]["Place"], memo.tables[0][0]["Ratio"]) == ("Asmat", "0.537")
    assert not says(results, "indicator.no_pairs")


def test_france_s_paragraph_and_map(real, tmp_path):
    results = analyse(real / "jobs" / "france_wages.xlsx", language="fr", boundaries="auto")
    (name,) = set(results.gpi.indicator)
    # The median of the workbook's ratios is 0.858, and that of Yvelines is 0.790.
    headline = "Les femmes gagnent 14 % de moins que les hommes (France, 2021, médiane de 100 départements)"
    _, figure = assert_one_story(results, tmp_path, (name, "2021"), headline, "Yvelines")
    assert "Yvelines (21 %)" in paragraph(results) and "filles" not in paragraph(results)
    axes = figure.axes[0]
    assert max(Counter(map(to_hex, axes.collections[0].get_facecolors()[:101])).values()) < 50
    labels = {" ".join(text.get_text().split()) for text in axes.texts}
    assert {"Paris et environs", "Paris –20 %", "Yvelines –21 %", "Guyane", "Mayotte"} <= labels
    assert_names_are_clear(figure)
    # The line from the name of Paris ends in the enlargement, which is a sixth of the map's width.
    dots = [line.get_xydata()[0] for line in axes.lines if line.get_marker() == "."]
    boxes = [patch.get_bbox() for patch in axes.patches]
    (enlargement,) = [box for box in boxes if any(box.contains(*dot) for dot in dots)]
    assert enlargement.width > (axes.get_xlim()[1] - axes.get_xlim()[0]) / 10


def test_an_audit_of_school_parity_in_brazil(real, tmp_path):
    source = real / "more_offices" / "bra_pnud_idhm.xlsx"
    with pytest.raises(InputError) as asked:
        analyse(source)
    school = ["T_FREQ5A6", "T_FUND11A13", "T_FUND15A17", "T_MED18A20"]
    results = analyse(source, indicators=school, **asked.value.answers[0].options)
    # The workbook has 66.4% of women and 56.5% of men in 2021, and its own words for each code.
    label = "Percentual da população de 18 a 20 anos de idade que concluiu o ensino médio"
    headline = f"{label}: 9.9 points higher for women than for men (Brazil, 2021)"
    memo, _ = assert_one_story(results, tmp_path, ("T_MED18A20", "2021"), headline, "Pará")
    assert memo.headings[:2] == ["Does the figure for 2021 hold in its parts?", "Does it hold over time?"]
    assert (
        memo.tables[0][-1]["Men behind (states)"] == "23 of 27" and "behind in 23 of 27 states" in memo.text
    )
    assert "other way in Tocantins (12 points). That may be chance." in memo.text
    assert "against men in every period from 2012 to 2021" in memo.text and "nothing was tested" in memo.text
    assert not any(code in memo.text for code in school)
