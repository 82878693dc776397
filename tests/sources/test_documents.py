"""Tables in PDF, Word and fixed-width text. The tests make each document, and its figures are invented."""

import io

import docx
import pytest
from conftest import needed, one, refused_as
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from sources.grids import grid, refusal, rows_of, saved
from subnat_gdi import analyse
from subnat_gdi.sources import limits
from subnat_gdi.sources.documents.fixed_width import read_fixed_width
from subnat_gdi.sources.formats import read_grids
from subnat_gdi.sources.source import Source

TITLE = "Table 3. Literacy rate by district and sex"
NAMES = [
    f"{start}{end}" for start in ("Al", "Bir", "Ced", "Dog", "El", "Fir") for end in ("by", "ton", "wick")
]
HEADER = [
    ["District", "Urban", "Urban", "Urban", "Rural", "Rural", "Rural"],
    ["District", *["Male", "Female", "Total"] * 2],
]
BODY = [[name, *(f"{50 + n + 3 * k}.{k}" for k in range(6))] for n, name in enumerate(NAMES)]
SHORT = [
    ["District", "Female", "Male"],
    ["Alby", "40.5", "81.0"],
    ["Birton", "90.0", "60.0"],
    ["Cedwick", "7.5", "8.0"],
]


def typeset(rows, style=(), header_lines=2, repeats=True):
    """A PDF whose table runs over small pages, each with a running head and a number."""

    def margins(canvas, _):
        canvas.drawString(30, 285, "Statistical yearbook")
        canvas.drawString(30, 12, "Bureau of Invented Figures")
        canvas.drawString(520, 12, str(canvas.getPageNumber()))

    stream = io.BytesIO()
    platypus = needed("reportlab.platypus")
    table = platypus.Table(
        rows, colWidths=[110] + [60] * (len(rows[0]) - 1), repeatRows=header_lines * repeats
    )
    table.setStyle([("ALIGN", (1, 0), (-1, -1), "RIGHT"), *style])
    document = platypus.SimpleDocTemplate(
        stream, pagesize=(600, 300), topMargin=60, bottomMargin=50, leftMargin=30, rightMargin=30
    )
    document.build(
        [platypus.Table([[TITLE]], hAlign="LEFT"), table], onFirstPage=margins, onLaterPages=margins
    )
    return stream.getvalue()


def drawn(*pages, turn=0, **options):
    """A PDF of pages of rows, each of which is drawn on one line."""
    stream = io.BytesIO()
    canvas = needed("reportlab.pdfgen.canvas").Canvas(stream, pagesize=(600, 600), **options)
    for page in pages:
        canvas.translate(300, 300)
        canvas.rotate(turn)
        if callable(page):
            page(canvas)
        for number, row in enumerate([] if callable(page) else page):
            for column, text in enumerate(row):
                draw = canvas.drawRightString if column else canvas.drawString
                draw(-250 + (120 + 70 * column if column else 0), 250 - 16 * number, text)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


SPANS = [("SPAN", (1, 0), (3, 0)), ("SPAN", (4, 0), (6, 0)), ("SPAN", (0, 0), (0, 1))]
CENTRED = [*SPANS, ("ALIGN", (1, 0), (-1, 0), "CENTER")]
STYLES = {
    "ruled": [*CENTRED, ("GRID", (0, 0), (-1, -1), 0.5, "black")],
    "header ruled": [*CENTRED, ("GRID", (0, 0), (-1, 1), 0.5, "black")],
    "rows ruled": [*CENTRED, ("LINEBELOW", (0, 1), (-1, -1), 0.5, "black")],
    "unruled": CENTRED,
    "headings set left": [*SPANS, ("ALIGN", (1, 0), (-1, 1), "LEFT")],
}


@pytest.mark.parametrize("repeats", [True, False])
@pytest.mark.parametrize("style", STYLES)
def test_a_table_over_pages_is_one_grid_under_its_title(style, repeats):
    found = grid(typeset(HEADER + BODY, STYLES[style], repeats=repeats))
    assert rows_of(found) == [[TITLE] + [""] * 6, *HEADER, *BODY]
    assert found.title == TITLE and found.sheet.startswith("1-")


def test_a_pdf_is_analysed():
    assert one(analyse(io.BytesIO(drawn([[TITLE], *SHORT]))).gpi, unit="Birton").gpi == 1.5


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_table_printed_sideways(turn):
    assert rows_of(grid(drawn(SHORT, turn=turn))) == SHORT


@pytest.mark.parametrize("ruling", ["GRID", "LINEBELOW", None])
@pytest.mark.parametrize("position", ["TOP", "MIDDLE", "BOTTOM"])
def test_a_name_on_two_lines_is_one_name(ruling, position):
    rows = [*SHORT[:2], ["Upper Fir\nIslands", "1 234", "2 345"], *SHORT[2:]]
    style = [("VALIGN", (0, 0), (-1, -1), position)] + (
        [(ruling, (0, 0), (-1, -1), 0.5, "black")] if ruling else []
    )
    assert rows_of(grid(typeset(rows, style, 1)))[1:] == [[c.replace("\n", " ") for c in row] for row in rows]


@pytest.mark.parametrize("ruling", [[("GRID", (0, 0), (-1, -1), 0.5, "black")], []])
def test_a_name_in_the_middle_of_its_rows_belongs_to_each(ruling):
    rows = [["District", "Area", "Female", "Male"]]
    rows += [[name, area, "40.5", "50.5"] for name in NAMES[:2] for area in ("Total", "Rural", "Urban")]
    style = [
        ("SPAN", (0, 1), (0, 3)),
        ("SPAN", (0, 4), (0, 6)),
        ("VALIGN", (0, 0), (0, -1), "MIDDLE"),
        *ruling,
    ]
    assert rows_of(grid(typeset(rows, style, 1)))[1:] == rows


def test_blank_cells_sections_and_figures_like_years_keep_their_places():
    rows = [
        ["District", "2011", "2021"],
        ["North", "", ""],
        ["Alby", "", "81"],
        ["Birton", "1987", "2003"],
        ["South", "", ""],
        ["Cedwick", "7", ""],
        ["Dogby", "-", ".."],
    ]
    assert rows_of(grid(drawn(rows))) == rows


def test_a_column_that_is_empty_on_one_page_moves_no_figure():
    rest = [["Dogby", "", "70.1"], ["Elton", "", "70.2"]]
    assert rows_of(grid(drawn(SHORT, rest))) == rows_of(grid(drawn(SHORT, SHORT[:1] + rest))) == SHORT + rest


def test_a_footnotes_number_does_not_join_a_figure_and_leaders_are_no_marks():
    def page(canvas):
        for number, (name, female, male) in enumerate(SHORT):
            canvas.drawString(-250, -16 * number, name + " ." * 12 * bool(number))
            canvas.drawRightString(0, -16 * number, female)
            canvas.drawRightString(80, -16 * number, male)
        canvas.setFontSize(7)
        canvas.drawString(0, -12, "2")

    assert rows_of(grid(drawn(page))) == [SHORT[0], ["Alby", "40.5²", "81.0"], *SHORT[2:]]


@pytest.mark.parametrize(
    ("second", "sheets"),
    [
        (["Table 3 (continued)"], ["1-2"]),
        (["Table 4. Literacy rate by district and sex"], ["1", "2"]),
        (["Table 3. Literacy rate by district and sex, 2021"], ["1", "2"]),
        (["Unemployment"], ["1", "2"]),
    ],
)
def test_a_new_title_starts_a_new_table_under_the_same_header(second, sheets):
    content = drawn([[TITLE], *SHORT], [second, *SHORT])
    assert [found.sheet for found in read_grids(Source("t.pdf", content))] == sheets


def test_columns_in_another_order_are_not_joined():
    swapped = [[name, male, female] for name, female, male in SHORT]
    assert [rows_of(found) for found in read_grids(Source("t.pdf", drawn(SHORT, swapped)))] == [
        SHORT,
        swapped,
    ]


def test_a_long_pdf_is_read_by_its_pages(monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "pages", 2)
    content = drawn([["Foreword"]], [[TITLE], *SHORT, [""], ["Table 4. Work"], *SHORT], [["Index"]])
    assert refusal(content) == "source.which_pages"
    assert [found.sheet for found in read_grids(Source("t.pdf", content), sheet="2-3")] == ["2", "2 (2)"]
    assert grid(content, sheet="2 (2)").title == "Table 4. Work"


def scan(canvas):
    canvas.drawImage(needed("reportlab.lib.utils").ImageReader(Image.new("L", (8, 8))), -300, -300, 600, 600)


def guessed_scan(canvas):
    scan(canvas)
    for number, row in enumerate(BODY):
        for column, cell in enumerate(row):
            canvas.drawString(-250 + 70 * column, -16 * number, cell, mode=3)


def test_what_cannot_be_read_is_refused_for_its_cause():
    assert refusal(drawn(scan)) == refusal(drawn(guessed_scan)) == "source.scan"
    assert refusal(drawn([["Only prose, written in 2021."]])) == "source.no_table"
    assert refusal(drawn(SHORT, encrypt="password")) == refusal(drawn(SHORT)[:300]) == "source.bad_pdf"
    assert refusal(b"\xd0\xcf\x11\xe0" + "WordDocument\0".encode("utf-16-le"), "t.doc") == "source.old_word"


def test_a_scanned_page_among_others_is_named():
    (warning,) = grid(drawn(SHORT, scan)).warnings
    assert (warning.code, warning.values["pages"]) == ("source.scanned_pages", (2,))


def add_table(document, rows):
    table = document.add_table(len(rows), len(rows[0]))
    for cells, row in zip(table.rows, rows, strict=True):
        for cell, text in zip(cells.cells, row, strict=True):
            cell.text = text
    return table


def test_words_tables_are_joined_and_keep_their_merged_headings():
    document = docx.Document()
    document.add_paragraph("The survey reached every district.")
    for title, rows in ((TITLE, BODY[:2]), ("Table 3 (contd.)", BODY[2:4])):
        document.add_paragraph(title)
        table = add_table(
            document, [["District", "Urban", "", "", "Rural", "", ""], ["", *HEADER[1][1:]], *rows]
        )
        for first, last in (((0, 0), (1, 0)), ((0, 1), (0, 3)), ((0, 4), (0, 6))):
            table.cell(*first).merge(table.cell(*last))
    document.add_paragraph("Source: invented")
    document.add_paragraph("Table 4. Work")
    add_table(document, SHORT).cell(1, 1).paragraphs[0].add_run("2").font.superscript = True
    first, second = read_grids(Source("t.docx", saved(document)))
    assert rows_of(first) == [[TITLE] + [""] * 6, *HEADER, *BODY[:4], ["Source: invented"] + [""] * 6]
    assert (second.sheet, second.title, second.cells[1][3]) == ("2", "Table 4. Work", "40.5²")


def test_words_slivers_of_columns_and_rows_typed_in_one_cell():
    document = docx.Document()
    table = add_table(
        document,
        [
            ["District", "", "Female", "Male"],
            ["Alby\nBirton\nCedwick", "40.5\n90.0\n7.5", "", "81.0\n60.0\n8.0"],
        ],
    )
    table.columns[1].width = 9000
    table.cell(0, 0).merge(table.cell(0, 1))
    table.cell(1, 1).merge(table.cell(1, 2))
    assert rows_of(grid(saved(document))) == SHORT
    assert one(analyse(io.BytesIO(saved(document))).gpi, unit="Birton").gpi == 1.5
    assert refusal(saved(docx.Document())) == "source.no_table"


PIECES = ["Alby", "and", "Female", "Table 1", "(%)", "2011", "1", "2", "345", "6.5", "-", "-----"]
FIXED = """\
Table 1. Pupils, by district and sex

                        2011              2021
                  ----------------  ----------------
District           Female     Male   Female     Male
----------------------------------------------------
North Coast....    12,345   13,456  112,345  113,456
  Alby, Upper       1,200             1,300    1,400
  Birton Woods Far 11,145   13,456  111,045  112,056
South                 900      950    2,001    2,002
  Cedwick             900      950    2,001    2,002
Source: invented
"""


def test_fixed_width_text():
    found = grid(FIXED, "t.txt")
    assert rows_of(found)[1:-1] == [
        ["District", "2011", "2011", "2021", "2021"],
        ["District", "Female", "Male", "Female", "Male"],
        ["North Coast", "12,345", "13,456", "112,345", "113,456"],
        ["Alby, Upper", "1,200", "", "1,300", "1,400"],
        ["Birton Woods Far", "11,145", "13,456", "111,045", "112,056"],
        ["South", "900", "950", "2,001", "2,002"],
        ["Cedwick", "900", "950", "2,001", "2,002"],
    ]
    assert [depth > 0 for depth in found.indents(0)[3:8]] == [False, True, True, False, True]


@pytest.mark.parametrize("joint", [",   ", "  ;  ", "  |  ", "\t  ", "   "])
def test_padding_does_not_hide_a_separator(joint):
    text = "\n".join(joint.join(f"{cell:8}" for cell in row) for row in SHORT)
    assert rows_of(grid(text)) == SHORT
    assert grid(text).separator == (joint.strip(" ") or None)


def test_names_set_right_and_ranges_stay_in_the_column_of_names():
    rows = [
        ("Alby", "12", "40"),
        ("10 - 14", "", "41"),
        ("Rural".rjust(16), "", "42"),
        ("Birton", "13", "43"),
    ] * 3
    rows = [("District", "Area", "Female"), *rows]
    for kept in (rows, [row for row in rows if row[0] != "10 - 14"]):
        text = "".join(f"{name:16}{area:>8}{female:>8}\n" for name, area, female in kept)
        assert rows_of(grid(text)) == [[cell.strip() for cell in row] for row in kept]


def test_a_row_of_unknown_marks_and_a_new_page_do_not_end_a_table():
    rows = [*SHORT[:2], ["Dogby", "S", "S"], *SHORT[2:]]
    page = "".join(f"{name:12}{female:>8}{male:>8}\n" for name, female, male in rows)
    assert rows_of(grid(page + "\f" + page)) == rows + rows[1:]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.tuples(st.sampled_from(PIECES), st.integers(1, 9)), max_size=6), max_size=9))
def test_any_arrangement_of_words_gives_rectangles_of_those_words(lines):
    text = "\n".join("".join(" " * gap + piece for piece, gap in line) for line in lines)
    for found in read_fixed_width(text, "t.txt"):
        assert set(" ".join(found.cells.to_numpy().ravel()).split()) <= set(text.split())


def test_fixed_width_text_has_a_limit(monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "lines of fixed width", 5)
    with refused_as("limit.passed", limit=5):
        grid(FIXED)


def test_a_title_that_is_only_numbered_is_no_part_of_the_header():
    found = grid(drawn([["6.1 Dropout rate", "", "(in %)"], *SHORT]))
    assert (found.title, rows_of(found)[1:]) == ("6.1 Dropout rate (in %)", SHORT)
