"""A story's subject, its lead and its findings, against cases worked by hand."""

import itertools
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from conftest import CASES, counts, gdi_inputs

from report.reading import Memo, paragraph, said, story, tables_of, text_of
from subnat_gdi import analyse, example
from subnat_gdi.concepts.benchmarks import EQUALITY
from subnat_gdi.concepts.meaning import Meaning
from subnat_gdi.estimates.published import compare_published
from subnat_gdi.findings.found import Findings
from subnat_gdi.panel.model import Measure
from subnat_gdi.report.inspection import describe
from subnat_gdi.report.summary import findings_text


def rates(**pairs):
    """Two like districts, with each indicator's female and male figure."""
    sides = {
        f"{name}_{sex}": pair[side]
        for name, pair in pairs.items()
        for side, sex in enumerate(["female", "male"])
    }
    return pd.DataFrame({"district": ["A", "B"], "population": 100_000, **sides})


def test_the_largest_known_gap_is_the_subject_in_any_order_of_columns():
    pairs = {"literacy": (70, 80), "labour_participation": (20, 70), "zork": (1, 90), "pupils": (100, 9000)}
    for order in list(itertools.permutations(pairs))[::5]:
        results = analyse(rates(**{name: pairs[name] for name in order}))
        assert story(results).subject.name == "labour_participation"
        assert (
            said(results, story(results).headline)
            == "The share of women who are in the labour force is 50 points lower than that of men"
        )


def test_what_is_ranked_is_the_subject_in_its_own_year():
    frame = pd.concat(
        [rates(literacy=(70, 80), employment=(20, 70)).assign(year=year) for year in (2011, 2021)]
    )
    assert (story(analyse(frame)).subject.name, story(analyse(frame)).subject.year) == ("employment", "2021")
    subject = story(analyse(frame, settings={"shortlist": {"by": "literacy", "year": "2011"}})).subject
    assert (subject.name, subject.year) == ("literacy", "2011")


@pytest.mark.parametrize(
    ("name", "pair", "headline"),
    [
        ("wage", (790, 1000), "Women earn 21% less than men"),
        ("literacy", (56, 80), "The share of women who can read is 24 points lower than that of men"),
        ("literacy", (81, 76.5), "The share of women who can read is 4.5 points higher than that of men"),
        ("dropout", (13.5, 12.5), "Dropout: 1 point higher for girls than for boys"),
        ("dropout", (3, 2), "Dropout: 3% for girls and 2% for boys, which is too uncertain to compare"),
        ("dropout", (13.7, 12.5), "Dropout: 1.2 points higher for girls than for boys"),
        ("mean_schooling", (4.5, 7), "Mean schooling: 2.5 years lower for women than for men"),
        ("literacy", (80, 81), "Literacy: about the same for women as for men"),
    ],
)
def test_the_lead_is_the_gap_in_everyday_terms(name, pair, headline):
    results = analyse(rates(**{name: pair}))
    assert said(results, story(results).headline) == headline


def test_with_no_overall_figure_the_lead_is_the_median_place_s_and_says_so(read):
    results = read("district,wage_female,wage_male\nA,500,1000\nB,800,1000\nC,900,1000\n")
    assert paragraph(results).startswith("Women earn 20% less than men (median of 3 districts).")
    assert story(results).lines("parts") == () and "no overall figure" in said(
        results, *story(results).lines("sureness")
    )


def test_a_published_ratio_has_no_figures_for_the_two_sides():
    frame = pd.DataFrame({"district": list("ABC"), "x_female": [0.8, 0.9, 0.95], "x_male": 1})
    results = analyse(frame, higher_is_better="x")
    outcome, measure = results._outcome, results._outcome.panel.measures["x"]
    indicator = replace(
        measure.indicator, kind="amount", meaning=Meaning("", "higher", EQUALITY, form="ratio")
    )
    published = Measure(indicator, {"total": measure.sides["female"]})
    outcome.comparisons = {"x": compare_published(published, outcome.panel, outcome.study.thresholds)}
    outcome.findings = Findings()
    assert paragraph(results).startswith("X: 0.900, which puts females 10% below males")
    assert "furthest behind in A (0.800) and B (0.900)" in paragraph(results)
    assert list(tables_of(results.brief("A"))[0][0]) == ["Indicator", "Ratio", "Result"]


def test_a_finding_that_holds_leads_and_its_count_is_explained():
    # Of 10,000 a side, 72% and 88% are far from 80%; 77% is outside the band, but within chance of its edge.
    results = analyse(counts([7200, 8800, 7700, 8200], [8000] * 4, 10_000), higher_is_better="x")
    text = paragraph(results)
    assert text.startswith("X: about the same for females as for males overall, but")
    assert "a test confirms that females are behind in 1 of 4 areas, and males in 1." in text
    assert "By their figures alone, females are behind in 2 of 4 areas, and males in 1." in text
    assert [(one.verdict, one.may_lead) for one in story(results).findings] == [("opposite_gaps", True)]


def test_a_finding_that_fails_across_the_run_does_not_lead():
    """Among 40 audited averages, one district's z of about 2.8 passes its own test and no more."""
    frames = [counts([800, 800], [800, 800], 1000, year=year) for year in range(1982, 2021)]
    frame = pd.concat([*frames, counts([722, 830], [800, 800], 1000, year=2021)])
    results = analyse(frame, higher_is_better="x")
    assert [(one.verdict, one.may_lead) for one in story(results).findings] == [("one_sided", False)]
    assert "behind" not in results.summary().split("\n\n")[-1]
    assert story(results).lines("parts")[0].code == "answer.perhaps_not"


def test_an_untested_finding_leads_only_for_the_nation_in_the_period_shown(read):
    def leads(*figures):
        lines = [
            f"{state},{state}{n},{year},{value},80,1000"
            for state, year, *values in figures
            for n, value in enumerate(values)
        ]
        results = read("\n".join(["state,district,year,literacy_female,literacy_male,population", *lines]))
        return "overall, but" in paragraph(results), results

    level = [("N", 2021, 80, 80), ("S", 2021, 80, 80)]
    assert not leads(("N", 2014, 70, 90), ("S", 2014, 80, 80), *level)[0]
    does, results = leads(("N", 2021, 70, 90), level[1])
    assert does and "may be chance" in paragraph(results)
    assert "overall, but" not in text_of(results.brief("N"))


def test_a_recurring_flag_is_one_finding_with_its_years():
    frame = pd.concat([counts([7200, 8800], [8000] * 2, 10_000, year=year) for year in (2001, 2011, 2021)])
    results = analyse(frame, higher_is_better="x")
    (finding,) = story(results).findings
    assert finding.years == ("2001", "2011", "2021") and "in 2001, 2011 and 2021" in said(
        results, finding.claim
    )


def test_a_one_state_study_tells_its_flag_once():
    results = analyse(counts([7200, 8800], [8000] * 2, 10_000, parent="Assam"), higher_is_better="x")
    assert len(story(results).findings) == 1 and results.summary().count("overall, but") == 1


def test_noise_around_parity_is_not_told_as_a_gap():
    results = analyse(CASES / "findings" / "all_at_parity.csv", higher_is_better="lit")
    assert "in none can a test confirm" in paragraph(results) and "behind" not in results.summary()


def test_an_overall_gap_within_chance_is_not_asserted():
    # 66 of 100 against 74 of 100 has a z of 1.2.
    assert "no clear gap" in paragraph(analyse(counts([33, 33], [37, 37], 50), higher_is_better="x"))


def test_places_too_small_to_show_a_gap_alone_do_not_hide_it():
    # 35 of 50 against 40 of 50 is within chance, but 1,400 of 2,000 against 1,600 is far beyond it.
    text = paragraph(analyse(counts([35] * 40, [40] * 40, 50), higher_is_better="x"))
    assert text.startswith("X: 10 points lower for females")


def test_only_work_that_was_done_is_described(read):
    def sureness(results):
        return [line.code for line in story(results).lines("sureness")]

    sample = counts([7200, 7300], [8000] * 2, 10_000)
    assert sureness(analyse(sample)) == ["sure.interval", "sure.test"]
    assert sureness(analyse(sample, settings={"indicator": {"x": {"full_count": True}}})) == [
        "sure.full_count"
    ]
    untested = read("district,literacy_female,literacy_male\nA,50,80\nB,60,80\nTotal,55,80\n")
    assert sureness(untested) == ["sure.untested"]
    everything = [line for section in story(untested).sections for line in section.lines]
    assert not re.search(r"\b(clear|firm|reliabl)", said(untested, story(untested).paragraph, *everything))


def test_a_long_series_tells_persistence_and_trend_and_marks_a_spike():
    years, wobble = np.arange(2012, 2022), np.resize([0.1, -0.1], 10)
    figures = {"A": 60 + wobble, "B": 62 - wobble, "C": 64 + wobble, "D": 66 - wobble}
    frame = pd.concat(
        pd.DataFrame({"district": name, "year": years, "literacy_female": own + np.arange(10)})
        for name, own in figures.items()
    ).assign(literacy_male=90, population=100_000)
    steady = analyse(frame)
    assert (
        "against women in every period from 2012 to 2021" in steady.summary()
        and "narrowed from 27 points in 2012 to 18 points" in steady.summary()
    )
    frame.loc[(frame.district == "D") & (frame.year == 2021), "literacy_female"] = 40
    assert re.search(r"furthest behind in D .* D: .*spike", paragraph(analyse(frame)))


def test_a_series_that_turns_is_told_in_three_published_figures(tmp_path):
    # The gap falls by 2 points a year from 30 to 4, in 2013, and then rises by 2 a year.
    years = np.arange(2000, 2023)
    female = 76 - 2 * np.abs(years - 2013) + np.resize([0, 0.2], 23) * (years != 2013)
    table = pd.DataFrame({"year": years, "literacy_female": female, "literacy_male": 80, "population": 1000})
    results = analyse(pd.concat([table.assign(district=name) for name in "AB"]))
    told = "the gap was 30 points in 2000, 4 points in 2013 and 22 points in 2022."
    assert told in said(results, *story(results).lines("change"))
    periods = [row["Period"] for row in Memo(results, tmp_path).tables[0]]
    assert (periods[0], periods[-1]) == ("2000", "2022") and "2013" in periods and len(periods) < 15


def test_untested_gaps_both_ways_are_not_counted_without_a_warning(read):
    lines = ["district,literacy_female,literacy_male", "A,50,80", "B,60,80", "C,70,80", "Total,65,80"]
    assert "chance" not in paragraph(read("\n".join(lines)))
    assert "and men in 1. The figures have no margins of error" in paragraph(
        read("\n".join([*lines, "D,86,80"]))
    )


def test_a_period_inside_the_band_is_named_and_is_no_reversal():
    table = pd.DataFrame({"year": range(2010, 2016), "x_female": [70, 71, 79, 70, 71, 70], "x_male": 80})
    results = analyse(
        pd.concat([table.assign(unit=name, population=9) for name in "AB"]), higher_is_better="x"
    )
    (answer,) = story(results).lines("time")
    assert answer.code == "answer.lasts_but_for" and str(answer).endswith("count in 2012.")


def test_another_indicator_s_wrong_total_is_said_and_a_head_count_has_no_interval(read, tmp_path):
    heading = "district,literacy_female,literacy_male,pupils_female,pupils_male"
    results = read(
        f"{heading}\nA,50,80,400,500\nB,60,80,300,200\nTotal,55,80,900,700\n", concept="pupils=head_count"
    )
    memo, told = Memo(results, tmp_path), 'disagrees with its parts in "Pupils".'
    assert told in results.summary() and told in memo.text and "interval" not in memo.text


def test_the_few_places_that_go_the_other_way_are_named():
    results = analyse(counts([4000, 4100, 4200, 4300, 8600], [8000] * 5, 10_000), higher_is_better="x")
    assert said(results, *story(results).lines("exceptions")).endswith("other way in U4 (6 points).")


@pytest.mark.parametrize(
    ("concepts", "start"),
    [
        ({"T_FR5": "attendance"}, "School attendance: "),
        ({"T_FR5": "attendance", "T_FR6": "attendance"}, "School attendance (T_FR5): "),
    ],
)
def test_a_code_gives_way_to_the_words_for_its_concept(read, concepts, start):
    table = "district,T_FR5_female,T_FR5_male,T_FR6_female,T_FR6_male\nA,50,80,79,80\nB,50,80,78,80\n"
    assert paragraph(read(table, concept=concepts)).startswith(start)


def test_an_indicator_with_no_name_is_not_called_value(read):
    results = read("district,female,male\nA,50,80\nB,60,80\nTotal,60,80\n", language="es")
    assert paragraph(results).startswith("La cifra es 25 % menor") and "Value" not in results.summary()
    assert story(results).advice[0].code == "advice.unnamed"


def test_the_summary_opens_with_the_headline_before_any_other_indicator():
    frame = counts([400, 500], [800] * 2, 1000, y_female=40, y_male=50)
    results = analyse(frame, higher_is_better=["x", "y"])
    assert findings_text(results._outcome).splitlines()[0] == str(story(results).headline)


def test_how_far_places_differ_and_at_which_level(read):
    # Gaps of 10, 10, 30 and 30 points are each 10 from their mean, and differ only between the states.
    lines = ["N,A,70,80,9", "N,B,70,80,9", "S,C,50,80,9", "S,D,50,80,9"]
    results = read("\n".join(["state,district,literacy_female,literacy_male,population", *lines]))
    text = said(results, *story(results).lines("places"))
    assert "by 10 points" in text and "100% lies between states" in text


def test_within_scopes_the_story_to_one_parent_s_places():
    frame = counts([100, 200, 600, 700], [800] * 4, 1000, parent=["North", "North", "South", "South"])
    results = analyse(frame, higher_is_better="x", within="South")
    assert paragraph(results).startswith("X: 15 points lower for females than for males (South).")
    assert "U2 (20 points)" in paragraph(results) and "U0" not in results.summary()


def test_a_place_is_named_with_its_parent_only_where_its_name_is_not_unique(read):
    lines = ["Bihar,Aurangabad,40,80", "Bihar,Patna,50,80", "Goa,Aurangabad,70,80", "Goa,Panaji,75,80"]
    results = read("\n".join(["state,district,literacy_female,literacy_male", *lines]))
    assert "in Aurangabad, Bihar (40 points) and Patna (30 points)." in paragraph(results)


@pytest.mark.parametrize(("nation", "ending"), [("Total Nacional", "males"), ("Veloria", "males (Veloria)")])
def test_a_word_for_a_total_is_not_taken_for_a_place(nation, ending):
    frame = counts([6000, 6000, 12_000], [8000, 8000, 16_000], [10_000, 10_000, 20_000])
    results = analyse(frame.assign(unit=["A", "B", nation]), national=nation, higher_is_better="x")
    assert said(results, story(results).headline).endswith(ending)


def test_a_total_of_some_provinces_names_their_country_but_is_not_called_its_figure():
    provinces = ["Alberta", "Manitoba", "Ontario", "Quebec", "Nova Scotia", "Saskatchewan"]
    frame = pd.DataFrame({"province": provinces, "wage_female": 800, "wage_male": 1000, "population": 9000})
    results = analyse(frame)
    assert paragraph(results).startswith("Women earn 20% less than men (Canada, 6 provinces).")
    summary = results.summary()
    assert "--boundaries auto" in summary and summary.endswith(str(story(results).paragraph))


def test_there_is_no_shortlist_unless_one_was_asked_for(tmp_path):
    results = analyse(rates(literacy=(50, 80)))
    assert story(results).lines("plan") == () and "chosen" not in Memo(results, tmp_path).text


def test_the_user_s_own_headline_and_words_for_the_sides():
    output = {"headline": "Girls {still} trail!", "people": ["{lasses}", "lads"]}
    results = analyse(rates(attendance=(60, 80), zork=(1, 2)), settings={"output": output})
    assert paragraph(results).startswith(
        "Girls {still} trail! The figures are 60% for {lasses} and 80% for lads"
    )
    assert not re.search(r"\b(women|men|girls|boys)\b", results.summary())


def test_two_other_groups_are_not_called_women_and_men(read):
    results = read("unit,literacy_rural,literacy_urban\nA,50,80\nB,60,80\n", compare=["rural", "urban"])
    assert (
        "people in the rural group" in paragraph(results).lower() and "women" not in results.summary().lower()
    )


def test_other_goalposts_are_said_beside_the_index():
    frame = pd.DataFrame([gdi_inputs(unit=name, population=1e6) for name in "AB"])
    assert "goalposts" not in paragraph(analyse(frame))
    results = analyse(frame, settings={"gdi": {"income": [1007, 26572]}})
    assert "goalposts of its own" in paragraph(results) and text_of(results.brief("A")).count("26,572") == 1


def test_an_adapted_index_is_called_adapted_wherever_it_is_named():
    frame = pd.DataFrame([gdi_inputs(unit=name, population=1e6, x_female=50, x_male=60) for name in "AB"])
    adapted = {"dimensions": {"education": [{"indicator": "x", "worst": 0, "best": 100}]}}
    results = analyse(frame, budget=1000, budget_indicator="gdi", settings={"gdi": adapted})
    for text in (results.summary(), text_of(results.brief("A")), describe(results._outcome)):
        named = re.findall(r".{0,12}Gender Development Index.{0,12}", text)
        assert named and all("adapted" in words.lower() for words in named)


def test_a_modelled_index_says_so_and_what_its_order_follows():
    results = analyse(example(), indicators="gdi")
    assert "partly estimated" in paragraph(results) and 'follows "Employment"' in paragraph(results)
    assert text_of(results.brief("Souss-Massa")).count("Life expectancy is not measured locally") == 1


def test_no_folder_no_text_from_a_number_s_cell_and_no_unused_column_is_told(tmp_path):
    path = tmp_path / "secret_folder" / "table.csv"
    path.parent.mkdir()
    lines = [f"N,D{number},{50 + number},80,9000,secret remark" for number in range(30)]
    lines[3] = "N,D3,ask secret Rita,80,9000,secret remark"
    path.write_text(
        "\n".join(["state,district,literacy_female,literacy_male,population,secret_note", *lines])
    )
    results = analyse(path, unit="district", parents="state", budget=1000)
    assert (
        "secret"
        not in results.summary() + results.brief("N") + results.brief("D3") + Memo(results, tmp_path).text
    )


def test_samples_of_one_cluster_are_not_said_to_have_no_size(read):
    heading = "district,x_female,x_male,x_female_n,x_male_n,x_female_clusters,x_male_clusters,population"
    rows = [f"D{n},{40 + 9 * n},70,80,80,1,1,1000" for n in range(4)]
    results = read("\n".join([heading, *rows]), higher_is_better="x")
    text = said(results, *(line for section in story(results).sections for line in section.lines))
    assert "a single cluster" in text and "no sample sizes" not in text and "typically differs" not in text


def test_the_widest_gap_is_named_though_it_goes_the_other_way(read):
    rows = ["A,110,100", "B,112,100", "C,108,100", "D,51,100"]
    text = paragraph(read("\n".join(["district,zork_female,zork_male", *rows])))
    assert "B (12%)" in text and "lower by the widest margin in D (49%)" in text


@pytest.mark.parametrize(
    ("women", "ending"),
    [
        ([50, 60, 70, 75], "10 points lower than that of men (the middle of 4 districts)"),
        ([50, 60, 60, 75], "20 points lower than that of men (median of 4 districts)"),
    ],
)
def test_one_place_s_figure_is_not_called_the_median(read, women, ending):
    rows = [f"D{n},{rate},80" for n, rate in enumerate(women)]
    results = read("\n".join(["district,literacy_female,literacy_male", *rows]))
    assert said(results, story(results).headline).endswith(ending)
    assert ("the place in the middle, D2." in paragraph(results)) == ("median" not in ending)
