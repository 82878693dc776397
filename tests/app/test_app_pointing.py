"""Hard files from statistics offices, read with every guess turned off. The figures are their manifests'."""

import pytest
from conftest import one, rows
from pytest import approx


class Pointer:
    """Clicks a row's number or a column's heading, and then uses the controls beside the sheet."""

    def __init__(self, user, path):
        self.user = user
        user.choose(path)
        self.guess_nothing()

    def guess_nothing(self):
        self.unfold()
        self.user.press("Guess nothing")

    def unfold(self):
        if self.user.has("#rare:not([open])"):
            self.user.press("More choices")

    def use(self, control, *shown):
        user = self.user
        if control.startswith("switch-"):
            if not user.page.is_visible(f"#{control}"):
                self.unfold()
            user.click(f"#{control}")
        elif control == "sexes":
            for position, word in enumerate(shown, 1):
                user.pick(control, word, position)
            user.press("Use these words")
        elif isinstance(shown[0], list):
            for words in shown[0]:
                user.tick(control, words)
        else:
            (user.type if user.has(f"input#{control}-1") else user.pick)(control, *shown)
        assert user.page.is_hidden("#refusal"), user.text("#refusal")

    def point(self, link, *control):
        if not self.user.page.locator(link).first.get_attribute("aria-current"):
            self.user.click(link)
        self.use(*control)

    def whole(self, *control):
        if self.user.has("#whole-table"):
            self.user.click("#whole-table")
        self.use(*control)

    def row(self, number, *control):
        if not self.user.has(f"#row-{number}"):
            self.user.type("find", str(number))
        self.point(f"#row-{number}", *control)

    def column(self, letter, *control):
        self.point(f"#column-{letter}", *control)

    def label(self, first, *control):
        """For labels that stand in headings or are cut out of a column, by the first of them."""
        self.point(f".added a:has(bdi:text-matches('^{first}'))", *control)

    def headings(self, *numbers):
        for number in numbers:
            self.row(number, "switch-header")

    def sexes(self, female, male):
        self.column(female, "role", "Figures for women")
        self.column(male, "role", "Figures for men")

    def gpi(self):
        assert not self.user.has(".problem"), self.user.text(".problem")
        tab = self.user.another_tab()
        assert not any(table["detect"] for table in tab.study()["table"])
        return tab.result("gpi").astype({"year": str})


@pytest.fixture
def pointing_at(user, real):
    return lambda name: Pointer(user, real / name)


def test_places_across_the_headings_and_ages_in_rows(pointing_at):
    at = pointing_at("offices/deu_destatis_population_age.xlsx")
    at.headings(4, 5)
    at.row(4, "switch-places_across")
    at.row(7, "switch-first_row")
    at.column("A", "role", "Groups, such as ages or rural and urban")
    at.column("A", "keep", ["Insgesamt"])
    at.sexes("C", "B")
    gpi = at.gpi()
    assert len(rows(gpi, level="place").unit.unique()) == 16
    assert rows(gpi, unit="Bayern")[["female", "male"]].to_numpy().tolist()[-1] == [6592928, 6483793]


def test_a_block_for_each_province_with_its_own_header(pointing_at):
    at = pointing_at("offices/khm_nis_population.csv")
    at.headings(3, 4)
    at.column("B", "switch-blocks")
    at.label("Banteay", "role", "The places, or their codes")
    at.column("B", "keep", ["Total"])
    at.sexes("D", "C")
    at.user.press("Leave them out")
    assert one(at.gpi(), unit="Banteay Meanchey")[["female", "male"]].tolist() == [254452, 242024]


def test_keys_packed_in_one_cell_and_years_across(pointing_at):
    at = pointing_at("offices/eur_eurostat_unemployment.tsv")
    at.headings(1)
    at.column("A", "switch-unpack")
    at.label("Y15-24", "keep", ["Y_GE15"])
    at.label("AT", "role", "The places, or their codes")
    at.whole("switch-years_across")
    at.label("2013", "keep", ["2013"])
    at.label("F, M", "role", "The sex of each row")
    at.label("F, M", "sexes", "F", "M", "T")
    at.column("B", "role", "Figures, with the sex given elsewhere")
    for row in (2804, 2805):
        at.row(row, "role", "A larger place that holds the codes that begin with its own")
    gpi = at.gpi()
    assert one(gpi, unit="AT13", year="2013")[["female", "male", "parent"]].tolist() == [8.2, 8.6, "AT1"]


def test_women_and_men_under_each_place_among_other_breakdowns(pointing_at):
    at = pointing_at("more_offices/kgz_nsc_poverty.xlsx")
    at.headings(4)
    at.column("C", "switch-first_column")
    at.row(18, "switch-first_row")
    at.column("C", "switch-blocks")
    at.column("C", "block-rows", ["Women", "Men"])
    at.label("Batken", "role", "The places, or their codes")
    at.whole("switch-years_across")
    at.column("C", "role", "The sex of each row")
    at.column("C", "sexes", "Women", "Men", "None")
    at.column("D", "role", "Figures, with the sex given elsewhere")
    gpi = rows(at.gpi(), year="2023", level="place")
    assert len(gpi) == 9
    assert one(gpi, unit="Batken oblast")[["female", "male"]].tolist() == approx([47.0955, 49.2244], abs=1e-4)


def test_a_sheet_for_each_sex_with_two_years_in_one_heading(pointing_at):
    at = pointing_at("more_offices/swe_scb_population.xlsx")
    for table, (sheet, holds) in enumerate((("Kvinnor", "Figures for women"), ("Män", "Figures for men"))):
        at.whole("another-table" if table else "sheet", sheet)
        at.guess_nothing()
        at.headings(6)
        at.row(8, "switch-first_row")
        at.column("C", "role", "The places, or their codes")
        at.column("D", "role", holds)
        at.column("D", "indicator-name", "Folkmängd")
    gpi = at.gpi()
    assert len(rows(gpi, level="Kommun")) == 290
    assert one(gpi, unit="Ale")[["female", "male"]].tolist() == [15612, 16256]
