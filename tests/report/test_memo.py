"""The memo in Word."""

import re
import shutil
import subprocess

import pandas as pd
import pytest
from conftest import AWKWARD, CASES, counts

from report.reading import Memo
from subnat_gdi import analyse, example
from subnat_gdi.report.word import runs_by_script


def number(text):
    return int(re.sub(r"\D", "", text))


def goalposts(language):
    options = {"worst": 25, "budget": 500e9, "budget_rule": "need", "currency": "IDR"}
    return analyse(CASES / "findings" / "goalposts.toml", rank_by="gdi", language=language, **options)


def test_the_decision_leads_and_every_funded_place_is_listed(tmp_path):
    results = goalposts("en")
    memo = Memo(results, tmp_path)
    assert re.fullmatch(
        r"Share IDR 500 billion among the 25 \w+ where women are furthest behind .*2021\)\.",
        memo.paragraphs[1],
    )
    assert "goalposts of its own" in memo.paragraphs[3] and "1,007 to 26,572" in memo.paragraphs[-2]
    assert "2014" not in " ".join(memo.paragraphs[:4])
    *places, total = memo.tables[0]
    exact = results.table("allocation").set_index("name")["allocated"]
    assert sorted(row["Place"] for row in places) == sorted(exact.index) and len(places) == 25
    assert all(number(row["Allocated"]) == pytest.approx(exact[row["Place"]], rel=0.01) for row in places)
    assert sum(number(row["Allocated"]) for row in places) == number(total["Allocated"]) == 500e9
    assert "Largest gap in" in places[0] or "In every one of these places" in memo.text


def test_no_sum_breaks_across_lines(tmp_path):
    if not (office := shutil.which("soffice")) or not shutil.which("pdftotext"):
        pytest.skip("LibreOffice and pdftotext are not on PATH")
    memos = [Memo(goalposts(language), tmp_path, language) for language in ("id", "fr", "ar")]
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = [office, profile, "--headless", "--convert-to", "pdf", "--outdir", tmp_path]
    subprocess.run([*convert, *(memo.path for memo in memos)], check=True)
    for memo in memos:
        as_text = ["pdftotext", "-layout", memo.path.with_suffix(".pdf"), "-"]
        printed = subprocess.run(as_text, capture_output=True, text=True).stdout
        assert printed.count("\f") <= 3
        lines = [re.sub(r"[^\dA-Z]", "", line) for line in printed.splitlines() if "IDR" in line]
        for row in memo.tables[0]:
            (amount,) = [text for text in row.values() if "IDR" in text]
            assert " " not in amount and any(str(number(amount)) in line for line in lines)


def test_a_plan_s_memo_has_totals_by_state_and_whom_it_reaches(tmp_path):
    # A fifth of U0's girls and a tenth of the others' are paid for: 80 + 20 + 20 of a shortfall of 800.
    frame = counts([400, 600, 600, 800], [800] * 4, 1000, state=list("NNSS"))
    results = analyse(
        frame, parents="state", concept="x=attendance", budget=4000, cost=10, budget_rule="need"
    )
    memo = Memo(results, tmp_path)
    assert memo.headings == [
        "The places chosen",
        "Totals for the states",
        "How sure this is",
        "Method and sources",
    ]
    assert [list(row.values()) for row in memo.tables[1]] == [
        ["N", "2", "3,000"],
        ["S", "1", "1,000"],
        ["Total", "3", "4,000"],
    ]
    assert "The sums run from 1,000 to 2,000 (U0). N gets the largest total: 3,000, for 2 areas." in memo.text
    assert "reaches 400 girls" in memo.text and "covers 15% of all the need" in memo.text


def test_a_column_with_one_value_is_left_out(tmp_path):
    frame = counts([200, 400], [800] * 2, 1000, state="N")
    (table,) = Memo(analyse(frame, higher_is_better="x", worst=2), tmp_path).tables
    assert not {"Part of", "Choice", "Allocated"} & set(table[0])


def test_with_no_plan_the_memo_first_answers_the_audit_s_questions(tmp_path):
    frame = pd.concat([counts([7200, 8800], [8000] * 2, 10_000, year=year) for year in range(2017, 2022)])
    memo = Memo(analyse(frame, concept="x=attendance"), tmp_path)
    assert memo.headings[:2] == ["Does the figure for 2021 hold in its parts?", "Does it hold over time?"]
    answers = [memo.paragraphs[memo.paragraphs.index(heading) + 1] for heading in memo.headings[:2]]
    assert answers[0].startswith("No: ") and answers[1].startswith("Yes. ")
    assert [row["Period"] for row in memo.tables[0]] == ["2017", "2018", "2019", "2020", "2021"]


def test_with_no_gap_to_fund_the_memo_says_so_and_lists_nobody(tmp_path):
    memo = Memo(analyse(counts([800, 801], [800] * 2, 1000), higher_is_better="x", budget=1000), tmp_path)
    assert "none is chosen or funded" in memo.text and "--" not in memo.text and memo.tables == []


def test_names_stay_text(tmp_path):
    frame = counts(range(40, 48), [80] * 8, 100).assign(unit=AWKWARD)
    memo = Memo(analyse(frame, title="A\x01 <b>title</b> " * 30, higher_is_better="x", worst=8), tmp_path)
    assert [row["Place"] for row in memo.tables[0]] == AWKWARD and "<b>title</b>" in memo.paragraphs[0]
    marked = [run.text for run in memo.file.element.xpath("//w:r[w:rPr/w:rtl]")]
    assert marked == ["الرباط"]


@pytest.mark.parametrize(
    ("text", "is_mirrored", "runs"),
    [
        ("في Al Haouz (0.7)", True, [("في ", True), ("Al Haouz", False), (" (0.7)", True)]),
        ("Fès-Meknès", True, [("Fès-Meknès", False)]),
        ("0.749", False, [("0.749", False)]),
    ],
)
def test_direction_is_marked_by_script(text, is_mirrored, runs):
    assert runs_by_script(text, is_mirrored) == runs


def test_a_memo_on_an_index_that_is_a_level(tmp_path):
    memo = Memo(analyse(example("invented"), indices="hdi", budget=1000, budget_indicator="hdi"), tmp_path)
    assert "(Human Development Index" in memo.paragraphs[1] and "behind" not in memo.paragraphs[1]
    assert len(memo.file.inline_shapes) == 1
    assert "Invented data" in memo.file.sections[0].header.paragraphs[0].text
