"""An encoding other than Unicode is a choice, shown with its words."""

import pytest
from conftest import CASES, refused_as
from reading.helpers import reading_of

from sources.grids import case, grid, rows_of


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp932", "北海道 青森県 岩手県"),
        ("cp1251", "Москва Тверь"),
        ("cp1250", "Łódź Kraków Śląskie"),
        ("cp1250", "Plzeň Ústí Zlín Vysočina"),
        ("cp1252", "Ísafjörður Þórshöfn"),
        ("cp1252", "Fès Meknès"),
        ("cp1256", "الرباط فاس مراكش"),
        ("gb18030", "北京市 天津市 河北省"),
    ],
)
def test_an_encoding_is_detected(encoding, names):
    text = "unit,lit_female,lit_male\n" + "".join(f"{name},61.5,70.2\n" for name in names.split())
    found = grid(text.encode(encoding))
    assert found.cells[0].tolist()[1:] == names.split()
    assert found.encoding == encoding


def test_encodings_that_spell_the_words_differently_are_shown_with_a_word_that_tells_them_apart():
    text = "unit,x\nBogotá,1\nQuindío,2\nChocó,3\nBolívar,4\nCórdoba,5\nNariño,6\n"
    words = grid(text.encode("cp1252")).decoding.telling_apart()
    assert "Nariño" in words["cp1252"] and "Narińo" in words["cp1250"]
    assert len(set(words.values())) == len(words)


def test_a_declared_encoding_is_taken_and_the_detector_may_dispute_it():
    data = (CASES / "reading/px_cyrillic_says_1252.px").read_bytes()
    name = data.partition(b'VALUES("region")="')[2].partition(b'"')[0]
    found = grid(data)
    assert (found.encoding, found.decoding.is_disputed) == ("cp1252", True)
    assert name.decode("cp1251") in found.decoding.telling_apart()["cp1251"]
    stated = grid(data, encoding="cp1251")
    assert (stated.cells["region"][1], stated.decoding.is_disputed) == (name.decode("cp1251"), False)


def test_an_encoding_that_the_words_do_not_settle_is_shown_with_its_rival():
    text = "unit,lit_female,lit_male\nBogotá,61.5,70.2\nNariño,61.5,70.2\nQuindío,61.5,70.2\n"
    (warning,) = reading_of(text.encode("cp1252")).warnings
    offered = {warning.values["encoding"], *(value for one in warning.remedies for _, value in one.changes)}
    assert warning.code == "source.encoding_shown" and {"cp1250", "cp1252"} <= offered


def test_a_named_encoding_overrules_and_unicode_needs_no_word():
    found = grid("a,Тверь".encode("cp1251"), encoding="cp1252")
    assert rows_of(found) == [["a", "Òâåðü"]] and not found.warnings
    assert not grid("a,Тверь".encode("utf-16")).warnings
    with refused_as("source.wrong_encoding", encoding="utf-8"):
        grid("a,Тверь".encode("cp1251"), encoding="utf-8")


def test_marks_that_cannot_be_seen_are_dropped_but_joiners_stay():
    assert {"63.5", "64.5"} <= set(case("invisible.csv").cells.to_numpy().ravel())
    assert rows_of(grid("\u200fخرم\u200cآباد,\u202a1.5\u202c")) == [["خرم\u200cآباد", "1.5"]]
