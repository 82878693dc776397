"""The page says only what is known of an indicator, in the terms that suit it, and gives nothing away."""

# ruff: noqa: F811
import base64
import gzip
import re

import numpy as np
import pandas as pd
import pytest
from conftest import CASES, counts, squares

from report.page.pages import ALL_TEXT, morocco, shown, visit  # noqa: F401
from subnat_gdi import analyse
from subnat_gdi.report.scales import BEHIND
from subnat_gdi.text import names

MEANING = CASES / "meaning"
TAKES_SIDES = re.compile(
    r"behind(?! (?:the|both))|against (?!chance)|catching|levelling|parity|worst|disadvantag|shortlist", re.I
)


def series(name, ratios_by_place):
    rows = [
        {"unit": place, "year": 2011 + position, f"{name}_female": round(50 * ratio, 1), f"{name}_male": 50}
        for place, ratios in ratios_by_place.items()
        for position, ratio in enumerate(ratios)
    ]
    return pd.DataFrame(rows)


@pytest.mark.parametrize("concept", [None, "head_count"])
def test_where_no_side_can_be_named_no_view_names_one(shown, concept):
    table = series("zorb", {"A": np.linspace(0.6, 0.9, 6), "B": [1] * 6, "C": np.linspace(1.1, 1.3, 6)})
    settings = {"indicator": {"zorb": {"concept": concept}}} if concept else {}
    page = shown(table, boundaries=squares(unit=list("ABC")), settings=settings)
    page.find("A")
    said = page.evaluate(ALL_TEXT)
    for view in page.eval_on_selector_all("select[name=view] option", "all => all.map((one) => one.value)")[
        ::-1
    ]:
        page.choose(view=view)
        said += page.evaluate(ALL_TEXT) + page.tooltip_at((12.5, 0.5))
    assert TAKES_SIDES.findall(" ".join(said.split())) == [] and page.locator("#plan").count() == 0
    assert page.locator("#behind h3").all_inner_texts() == ["Female figure lower", "Female figure higher"]
    drawn = page.inner_html("main")
    assert not [colour for ramp in BEHIND.values() for colour in ramp if colour in drawn]


def test_the_side_and_the_shaded_band_follow_the_benchmark(shown):
    table = pd.DataFrame(
        {"unit": list("ABC"), "life_expectancy_female": [70, 75, 50], "life_expectancy_male": [70, 70, 50]}
    )
    page = shown(table, settings={"shortlist": {"worst": 2, "on": "ratio"}})
    said = dict(zip(page.column("Place"), page.column("Result"), strict=True))
    assert "behind" in said["A"] and said["A"].startswith("Women") and "behind" not in said["B"]
    assert "5 years" in page.inner_text("#reading")
    # Both ratios are 1, and the benchmarks are 75/70 and 55/50.
    bands, dots = (
        [part.bounding_box()["x"] for part in page.locator(f"#behind .lead {selector}").all()]
        for selector in (".band", "circle")
    )
    assert page.locator("#behind .lead .name").all_inner_texts() == ["C", "A"]
    assert bands[0] > bands[1] > dots[1] == dots[0]


def test_a_harm_opens_on_its_gap_in_points(shown):
    table = pd.DataFrame(
        {
            "unit": ["City", "Hills"],
            "illiteracy_rate_female": [19.5, 52.5],
            "illiteracy_rate_male": [6.5, 28.5],
        }
    )
    page = shown(table, boundaries=squares(unit=table.unit))
    assert page.input_value("select[name=view]") == "gap"
    assert page.column("Place") == page.locator("#behind .lead .name").all_inner_texts() == ["Hills", "City"]
    assert re.search(r"behind: a gap of 24(\.0)? points", page.tooltip_at((11.5, 0.5)))


def test_seats_are_womens_share(shown):
    page, seats = shown(MEANING / "seats.csv"), pd.read_csv(MEANING / "seats.csv", index_col=0)
    shares = 100 * seats.iloc[:, 0] / seats.sum(axis=1)
    listed = page.locator("#places tbody td:nth-child(2)").all_inner_texts()
    assert listed == [f"{share:.1f}%" for share in sorted(shares)]
    assert "Ratio" not in page.inner_text("#places thead")


def test_a_published_ratio_has_no_female_and_male_figures(shown):
    table = pd.DataFrame({"district": list("ABC"), "Gender Development Index": [0.81, 0.9, 0.99]})
    page = shown(table, boundaries=squares(district=list("ABC")))
    tooltip = page.tooltip_at((10.5, 0.5))
    assert "0.810" in tooltip and "behind" in tooltip and "Female" not in tooltip
    page.find("A")
    assert not re.search("Female|Male|–", page.inner_text("#places table") + page.inner_text("#panel .facts"))
    assert page.locator("#behind .sides").count() == 0 < page.locator("#behind .lead").count()


def test_a_place_has_its_trend_its_persistence_and_its_spike(shown):
    wobble = np.array([0.004, -0.004] * 5)
    ratios = {"Rising": np.linspace(0.8, 1, 10) + wobble, "Spiked": 1 + wobble - 0.4 * (np.arange(10) == 9)}
    page = shown(series("x", ratios | {f"U{n}": 1 + np.roll(wobble, n) for n in range(6)}))
    assert page.inner_text("#places tr:has-text('Spiked') .warning") == "spike"
    page.find("Rising")
    assert "8 of 10" in page.inner_text("#panel .verdict") and "ratio rose" in page.inner_text(
        "#panel .verdict"
    )
    page.find("Spiked")
    assert page.locator("#panel .spike").count() == 1 and "0.596" in page.inner_text("#panel .verdict")
    assert not re.search(r"\b((?<!no )clear|firm|reliabl)", page.evaluate(ALL_TEXT), re.I)


def test_a_place_has_one_rank_range_everywhere(shown):
    page = shown(counts(range(50, 74, 2), [90] * 12, 100), settings={"shortlist": {"worst": 5}})
    planned = dict(zip(*(page.column(title, "#plan") for title in ("Place", "Could rank")), strict=True))
    charted = dict(
        zip(
            *(page.locator(f"#behind .ranks .{part}").all_inner_texts() for part in ("name", "value")),
            strict=True,
        )
    )
    assert len(planned) == 5 and planned.items() <= charted.items()
    page.find("U3")
    assert f"{planned['U3']} of 12" in page.inner_text("#panel")


def test_the_slider_keeps_the_floor_and_sums_have_their_currency(shown):
    budget = {"amount": 2_000_000, "floor": 500_000, "currency": "MAD", "rule": "need"}
    page = shown(counts([300, 400, 500], [800] * 3, 1000), settings={"budget": budget})
    page.press("#plan-size", "Home")
    assert page.inner_text("#plan output").split() in (["1,500,000", "MAD"], ["MAD", "1,500,000"])
    assert page.column("Allocated", "#plan") == [page.inner_text("#plan output").replace("1,500", "500")] * 3
    assert page.column("Share of all need", "#plan") == ["41.7%", "33.3%", "25.0%"]
    assert "3,000" in page.inner_text("#plan-summary")


def test_a_shortlist_is_only_offered_and_empty_sections_are_left_out(shown):
    page = shown(pd.DataFrame({"unit": list("ABC"), "x_female": [40, 50, 60], "x_male": [80, 81, 82]}))
    assert page.is_hidden("#plan table") and page.locator("#found, #change, #overview").count() == 0
    assert page.locator("#places thead th").all_inner_texts() == [
        "Place",
        "Gap in %",
        "Female",
        "Male",
        "Ratio",
    ]
    page.click("#plan summary")
    assert page.column("Place", "#plan") == list("ABC")
    assert not re.search(r"--[a-z]|\[\w+\]|\.csv|\.toml", page.evaluate(ALL_TEXT))


def test_within_opens_on_one_parent_and_never_leaves_it(shown):
    table = counts([300, 400, 500, 600, 700], [800] * 5, 1000, state=["West"] * 3 + ["East"] * 2)
    page = shown(
        table,
        "#in=West&place=West&place=U0",
        boundaries=squares(unit=table.unit),
        parents="state",
        within="East",
    )
    assert page.column("Place") == ["U3", "U4"] and page.is_hidden("#panel")
    assert page.inner_text("#figure .view-title").endswith("in East") and page.is_hidden("#figure .scope")
    page.fill("#search", "U")
    assert page.locator("#matches li").all_inner_texts() == ["U3 East", "U4 East"]
    assert page.tooltip_at((13.1, 0.5)).startswith("U3") and "West" not in page.evaluate(ALL_TEXT)
    held = page.evaluate(
        """async () => {
            const { Atlas } = await import("subnat-gdi/data/atlas.js");
            const measure = await (await Atlas.open("page")).measure("x");
            return [...measure.numbers("female")].filter(Number.isFinite);
        }"""
    )
    # The nation, East, and its two places.
    assert sorted(held) == [50, 60, 65, 70]


def test_no_folder_no_typed_text_and_no_unused_column_is_in_the_page(tmp_path):
    folder = tmp_path / "hidden-folder"
    folder.mkdir()
    table = pd.DataFrame(
        {
            "district": ["Alder", "Birch", "Cedar", "Dunlin", "Elm", "Fir", "Gorse", "Holly"],
            "literacy_female": range(40, 48),
            "literacy_male": 80,
        }
    )
    table = table.astype(object).assign(hiddencolumn=[f"hidden note {n}" for n in range(8)])
    table.loc[0, "literacy_female"] = "hidden: ask Amina"
    table.to_csv(folder / "literacy.csv", index=False)
    squares(district=table.district, hiddenowner="hidden name").to_file(folder / "shapes.geojson")
    results = analyse(folder / "literacy.csv", boundaries=folder / "shapes.geojson", embed=True, xlsx=False)
    results.save(folder)
    for page in [
        *((folder / name).read_text("utf-8") for name in ("report.html", "embed.html")),
        results.map().get_root().render(),
    ]:
        blocks = [
            gzip.decompress(base64.b64decode(block))
            for block in re.findall(r'data-block="[^"]+">([^<]+)', page)
        ]
        whole = page + "".join(block.decode(errors="replace") for block in blocks)
        assert (
            "literacy.csv" in whole
            and re.findall(r"hidden(?:-folder|column|owner| note| name|: ask)|Amina", whole) == []
        )


def test_the_page_folds_names_as_python_does(visit, morocco):
    letters = [
        *range(0x20, 0x250),
        *range(0x370, 0x700),
        *range(0x900, 0x980),
        *range(0x1E00, 0x2070),
        *range(0xFB00, 0xFEFF),
    ]
    typed = [
        f"a{chr(code)}b {chr(code)}" for code in letters if chr(code).isprintable() or code in (0xAD, 0x200C)
    ]
    typed += [
        "Straße",
        "İzmir",
        "ΑΘΗΝΑΣ",
        "Йошкар-Ола",
        "Ｔｏｋｙｏ",
        "Jammu & Kashmir",
        "ज़िला पटना",
        "الرِّبـاط",
        "Thừa Thiên Huế",
    ]
    codes = ["007", "7.0", "02A", "0", "00.0", "7.5"]
    folded, unpadded = visit(morocco.report).evaluate(
        """async ([typed, codes]) => {
            const { Atlas } = await import("subnat-gdi/data/atlas.js");
            const { wordsBy, unpadded } = await import("subnat-gdi/data/spelling.js");
            const wordsOf = wordsBy((await Atlas.open("page")).about.spelling);
            return [typed.map(wordsOf), codes.map(unpadded)];
        }""",
        [typed, codes],
    )
    expected = [
        [word.translate(str.maketrans(names.TYPED_ALIKE)) for word in names.words(text)] for text in typed
    ]
    assert [
        (text, got) for text, got, wanted in zip(typed, folded, expected, strict=True) if got != wanted
    ] == []
    assert unpadded == list(map(names.unpadded, codes))
