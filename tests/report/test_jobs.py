"""Whole jobs, with no wording of the user's own: every output tells the same story."""

import pytest
from matplotlib.text import Text

from report.reading import Memo, paragraph, said, story, text_of
from subnat_gdi import InputError, analyse, example
from subnat_gdi.report.page.report import report

SCREEN_COLUMNS, SCREEN_LINES = 100, 30


def assert_one_story(results, folder, subject, headline):
    """Returns the memo."""
    told, summary = story(results), results.summary()
    assert (told.subject.name, told.subject.year) == subject
    assert said(results, told.headline) == headline
    assert " ".join(summary.splitlines()[-1].split()) == paragraph(results)
    assert sum(len(line) // SCREEN_COLUMNS + 1 for line in summary.splitlines()) <= SCREEN_LINES
    assert headline in text_of(report(results._outcome))
    assert headline in text_of(results.brief(results._outcome.panel.places["unit"][0]))
    if results._outcome.join:
        drawn = " ".join(text.get_text() for text in results.figure().findobj(Text))
        assert headline in " ".join(drawn.split())
    memo = Memo(results, folder)
    assert headline in " ".join(memo.paragraphs[:4])
    return memo


def test_the_demo(tmp_path):
    results = analyse(example())
    headline = "Human development is 15% lower for women than for men (Morocco, 2024)"
    assert_one_story(results, tmp_path, ("gdi", "2024"), headline)
    # The census has 16.8% of women in the labour force, and 67.1% of men.
    assert paragraph(results).endswith("participation has the widest gap: 16.8% for women and 67.1% for men.")


def test_indonesia_s_memo_for_500_billion_rupiah(real, tmp_path, cli):
    cli("init", *sorted((real / "jobs" / "indonesia").iterdir()))
    plan = {"worst": 25, "budget": 500e9, "currency": "Rp"}
    results = analyse(tmp_path / "study.toml", gdi_method="bps", language="id", **plan)
    # BPS publishes 91.27 for the nation, and 53.7 for Asmat.
    headline = "Pembangunan manusia perempuan 8,7% lebih rendah daripada laki-laki (Indonesia, 2021)"
    memo = assert_one_story(results, tmp_path, ("gdi", "2021"), headline)
    assert memo.paragraphs[1].startswith("Alokasikan Rp 500 miliar kepada 25 kabupaten/kota")
    assert "BPS" in memo.paragraphs[3] and len(memo.tables[0]) == 25 + 1
    assert (memo.tables[0][0]["Wilayah"], memo.tables[0][0]["Indeks"]) == ("Asmat", "0,537")
    assert "di 549 dari 549 wilayah" in memo.text and "menjadi 8,7% pada 2021" in memo.text


def test_indonesia_s_published_index_by_itself(real, tmp_path):
    folder = real / "jobs" / "indonesia"
    plan = {"worst": 25, "budget": 500e9, "currency": "Rp"}
    results = analyse(folder / "ipg.xlsx", boundaries=folder / "regencies.topo.json", **plan)
    name = "Indeks Pembangunan Gender (IPG)"
    headline = f"{name}: 0.913, which puts women 8.7% below men (Indonesia, 2021)"
    memo = assert_one_story(results, tmp_path, (name, "2021"), headline)
    assert (memo.tables[0][0]["Place"], memo.tables[0][0]["Ratio"]) == ("Asmat", "0.537")
    assert not any("both sides" in warning for warning in results.warnings)


def test_france_s_paragraph(real, tmp_path):
    results = analyse(real / "jobs" / "france_wages.xlsx", language="fr", boundaries="auto")
    (name,) = set(results.gpi.indicator)
    # The median of the workbook's ratios is 0.858.
    headline = "Les femmes gagnent 14 % de moins que les hommes (France, 2021, médiane de 100 départements)"
    assert_one_story(results, tmp_path, (name, "2021"), headline)
    assert "Yvelines (21 %)" in paragraph(results) and "filles" not in paragraph(results)


def test_an_audit_of_school_parity_in_brazil(real, tmp_path):
    school = ["T_FREQ5A6", "T_FUND11A13"]
    source = real / "more_offices" / "bra_pnud_idhm.xlsx"
    with pytest.raises(InputError) as asked:
        analyse(source)
    states = asked.value.answers[0].options
    results = analyse(source, indicators=school, concept=dict.fromkeys(school, "attendance"), **states)
    # The workbook has 95.9% of girls and 92.3% of boys in 2021.
    headline = said(results, story(results).headline)
    assert "3.6 points higher for girls than for boys (Brazil, 2021" in headline
    memo = assert_one_story(results, tmp_path, ("T_FUND11A13", "2021"), headline)
    assert memo.headings[:2] == ["Does the overall figure hold in its parts?", "Does it hold over time?"]
    assert memo.tables[0][-1]["Places: Boys behind"] == "16" and "behind in 16 of 27 states" in memo.text
    assert "Not in every period." in memo.text and "nothing was tested" in memo.text
