"""Figures that look wrong are told, and ordinary ones are not."""

import pytest
from conftest import CASES, says

from reading.helpers import warned
from subnat_gdi import analyse


def table(*rows, heading="unit,x_female,x_male"):
    return "\n".join([heading, *(f"U{number},{row}" for number, row in enumerate(rows))])


@pytest.mark.parametrize(
    ("case", "told"),
    [
        ("lost_decimal", "sanity.wild.one"),
        ("fraction_against_percent", "sanity.other_scale"),
        ("income_in_thousands", "sanity.income_tiny"),
        ("zero_placeholder", "sanity.zeros"),
        ("value_against_counts", "kind.counts_disagree"),
    ],
)
def test_a_figure_on_another_scale_is_told(case, told):
    assert warned(results := analyse(CASES / f"reading/{case}.csv")) == [told]
    assert says(results, told, row=2)


@pytest.mark.parametrize(
    ("rows", "told"),
    [
        (["61,7.02", "55,66"], "sanity.wild.one"),
        (["870,1.02", "950,1.2", "900,1.1"], "sanity.other_scale"),
        (["250001,250001", "41000,52000"], "sanity.band_edge"),
        (["0,60", "50,60", "55,65"], "sanity.zeros"),
    ],
)
def test_other_slips_are_told(read, rows, told):
    assert warned(read(table(*rows))) == [told]


@pytest.mark.parametrize(
    "rows",
    [
        ["0,0", "0.4,0.7", "1.5,2", "6,9"],
        ["4,60", "10,55", "25,60", "45,62", "58,60", "2.5,40"],
    ],
    ids=["zeros among small rates", "ratios that vary widely"],
)
def test_ordinary_figures_are_not(read, rows):
    assert read(table(*rows)).warnings == []


def test_a_total_of_head_counts_may_be_rounded_or_hold_others(read):
    heading, counted = "unit,x_female,x_male,x_total", {"indicator": {"x": {"kind": "count"}}}
    rows = ["5350,5500,10900", "598046,610257,1208333", "15,20,40"]
    assert read(table(*rows, heading=heading), settings=counted).warnings == []
    assert "sanity.total.not_between" not in warned(read(table(*rows, heading=heading)))
    results = read(table(*rows, "500,600,2100", heading=heading), settings=counted)
    assert warned(results) == ["sanity.total.not_sum"] and says(results, "sanity.total.not_sum", place="U3")
