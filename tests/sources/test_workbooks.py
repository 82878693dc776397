"""A workbook of any kind is read as it shows itself."""

import io
import re
import struct
import zipfile

import pandas as pd
import pytest
import xlsxwriter
import xlwt
from conftest import CASES, one, refused_as, says
from openpyxl.styles import Alignment

from sources.grids import case, grid, refusal, rows_of, saved, workbook
from subnat_gdi import analyse
from subnat_gdi.sources.formats import read_grids
from subnat_gdi.sources.source import Source


def formatted_xlsx():
    book = workbook([["unit", "x"], ["North", 0.551], ["South", 55.1]])
    sheet = book.active
    sheet["B2"].number_format, sheet["B3"].number_format = "0.0%", '0.0"%"'
    sheet["A2"].alignment = Alignment(indent=2)
    sheet.row_dimensions[3].hidden = True
    return saved(book)


def formatted_xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet")
    for row, cells in enumerate([["unit", "x"], [], ["South", 55.1]]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    sheet.write(1, 0, "North", xlwt.easyxf("align: horizontal left, indent 2"))
    sheet.write(1, 1, 0.551, xlwt.easyxf(num_format_str="0.0%"))
    sheet.row(2).hidden = True
    return saved(book)


def formatted_ods():
    from odf import opendocument, table, text

    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Sheet")
    for name, kind, value in [("unit", "float", 1), ("North", "percentage", 0.551), ("South", "float", 55.1)]:
        row = table.TableRow(visibility="collapse" if name == "South" else "visible")
        label = table.TableCell(valuetype="string")
        label.addElement(text.P(text=name))
        row.addElement(label)
        row.addElement(table.TableCell(valuetype=kind, value=value))
        sheet.addElement(row)
    book.spreadsheet.addElement(sheet)
    return saved(book)


def packed(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


def rewritten(change):
    """The .xlsx workbook as a writer with other habits would save its sheet."""
    with zipfile.ZipFile(io.BytesIO(formatted_xlsx())) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    return packed(parts | {sheet: change(parts[sheet])})


def xlsx_without_addresses():
    return rewritten(lambda sheet: re.sub(rb' r="\w+"', b"", sheet))


def xlsx_with_prefixes():
    return rewritten(lambda sheet: re.sub(rb"<(/?)(?=\w)", rb"<\1x:", sheet).replace(b"xmlns=", b"xmlns:x="))


def formatted_xlsb():
    def record(kind, body=b""):
        return bytes(([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + [len(body)]) + body

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    def row(number, name, figure, name_style=0, figure_style=0, flags=0):
        return (
            record(0, struct.pack("<IIHBBBI", number, 0, 300, 0, flags, 0, 0))
            + record(6, struct.pack("<II", 0, name_style) + wide(name))
            + record(5, struct.pack("<IId", 1, figure_style, figure))
        )

    styles = [struct.pack("<HH6xBB4x", 0, code, 0, indent) for code, indent in [(0, 0), (0, 2), (10, 0)]]
    rows = row(0, "unit", 1) + row(1, "North", 0.551, 1, 2) + row(2, "South", 55.1, flags=0x10)
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    links = '<Relationships><Relationship Id="r1" Type="{}/{}" Target="{}"/></Relationships>'
    return packed(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": links.format(kind, "officeDocument", "xl/workbook.bin"),
            "xl/_rels/workbook.bin.rels": links.format(kind, "worksheet", "worksheets/sheet1.bin"),
            "xl/workbook.bin": record(156, bytes(8) + wide("r1") + wide("Sheet")) + record(144) + record(132),
            "xl/styles.bin": record(617, struct.pack("<I", 3)) + b"".join(record(47, one) for one in styles),
            "xl/worksheets/sheet1.bin": record(148, struct.pack("<4I", 0, 2, 0, 1))
            + record(145)
            + rows
            + record(146)
            + record(130),
        }
    )


def xml_2003(rows):
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    return f"""<?xml version="1.0"?><Workbook xmlns="{space}" xmlns:ss="{space}"><Styles>
        <Style ss:ID="p"><NumberFormat ss:Format="Percent"/></Style>
        <Style ss:ID="i"><Alignment ss:Indent="2"/></Style></Styles>
        <Worksheet ss:Name="Sheet"><Table>{rows}</Table></Worksheet></Workbook>"""


def formatted_xml():
    return xml_2003(
        """<Row><Cell><Data ss:Type="String">unit</Data></Cell></Row>
        <Row><Cell ss:StyleID="i"><Data ss:Type="String">North</Data></Cell>
        <Cell ss:StyleID="p"><Data ss:Type="Number">0.55100000000000005</Data></Cell></Row>
        <Row ss:Hidden="1"><Cell><Data ss:Type="String">South</Data></Cell>
        <Cell><Data ss:Type="Number">55.1</Data></Cell></Row>"""
    )


@pytest.mark.parametrize(
    "make",
    [
        formatted_xlsx,
        xlsx_without_addresses,
        xlsx_with_prefixes,
        formatted_xls,
        formatted_xlsb,
        formatted_ods,
        formatted_xml,
    ],
)
def test_percent_formats_hidden_rows_and_indents(make):
    found = grid(make())
    assert rows_of(found)[1:] == [["North", "55.1%"], ["South", "55.1"]]
    assert found.hidden_rows == {3}
    if make is not formatted_ods:
        assert found.indents(0).tolist() == [0, 2, 0]


def test_every_visible_sheet_is_read_and_a_hidden_one_by_name():
    book = workbook()
    for name in ("Women", "Blank", "Workings"):
        book.create_sheet(name)
    book["Women"]["A1"], book["Workings"]["A1"] = "w", "z"
    book["Workings"].sheet_state = "hidden"
    assert [found.sheet for found in read_grids(Source("b", saved(book)))] == ["Sheet", "Women"]
    assert rows_of(grid(saved(book), sheet="workings")) == [["z"]]


@pytest.mark.parametrize(("result", "shown"), [(0, "=A1*2"), (4, "4")])
def test_a_formula_that_was_never_calculated_is_not_a_zero(result, shown):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, 2)
        sheet.write_formula(0, 1, "=A1*2", value=result)
    found = grid(stream.getvalue())
    assert rows_of(found) == [["2", shown]] and len(found.warnings) == (result == 0)


def test_the_workbooks_that_once_misled():
    interval = one(analyse(CASES / "reading/percent_format.xlsx").gpi, unit="B")
    assert (interval.gpi_low, interval.gpi_high) == pytest.approx((0.79, 0.88), abs=0.006)
    assert says(analyse(CASES / "reading/formula_without_value.xlsx"), "source.uncalculated")
    with refused_as("source.stray_cell"):
        analyse(CASES / "reading/stray_cell.xlsx")


def test_an_indent_beside_plain_text():
    assert case("indent_crash.xlsx").indents(0).tolist()[2] > 0
    assert len(analyse(CASES / "reading/indent_crash.xlsx").gpi) >= 3


def test_figures_that_a_format_hides_or_flags_are_read_as_if_typed():
    assert case("shown_by_format.xlsx").cells[1].tolist()[1:6] == ["61.5", "(42.5)", "*", "64.5 u", "65.5"]
    table = analyse(CASES / "reading/shown_by_format.xlsx").gpi.set_index("unit")
    assert pd.isna(table.gpi["Cedar"])
    assert table.stability[["Birch", "Dogwood"]].tolist() == ["caution", "caution"]


@pytest.mark.parametrize(
    ("code", "number", "shown"),
    [
        ('[<5]"<5";#,##0', 3, "<5"),
        ('[<5]"<5";#,##0', 1234.5, "1234.5"),
        ('0.0;"*"', -7, "*"),
        ("0.0;(0.0)", -7.25, "-7.25"),
        ('0.0;-0.0;".."', 0, ".."),
        ('_(* #,##0.00_);_(* \\(#,##0.00\\);_(* "-"??_);_(@_)', 0, "0"),
        (";;;", 12, ""),
        ('"["0.0"]"', 2.5, "[2.5]"),
        ("0.0\\*", 2.5, "2.5*"),
        ('0.0%" [u]"', 0.25, "25% [u]"),
        ('[Red][$€-407] #,##0.0,," Mio"', 2500000, "2500000"),
        ('0.0" years"', 70.25, "70.25"),
        ("###\\ ###\\ ##0", 1234567, "1234567"),
    ],
)
def test_a_format_keeps_its_marks_and_loses_its_rounding_and_units(code, number, shown):
    book = workbook([["x", number]])
    book.active["B1"].number_format = code
    assert rows_of(grid(saved(book))) == [["x", shown]]


def test_ods_keeps_the_text_that_it_shows_beside_each_value():
    from odf import opendocument, style, table, text

    book, sheet, row = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Sheet"), table.TableRow()
    indented = style.Style(name="in", family="table-cell")
    indented.addElement(style.ParagraphProperties(marginleft="0.706cm"))
    book.automaticstyles.addElement(indented)
    shown = {"(42,5)": "(42.54)", "*": "*", "1 042,5 €": "42.54", "###": "42.54", "": "42.54"}
    cells = {"North": table.TableCell(valuetype="string", stylename="in")}
    cells |= {words: table.TableCell(valuetype="float", value=42.54) for words in shown}
    for words, cell in cells.items():
        cell.addElement(text.P(text=words))
        row.addElement(cell)
    sheet.addElement(row)
    book.spreadsheet.addElement(sheet)
    found = grid(saved(book))
    assert (rows_of(found), found.indents(0).tolist()) == ([["North", *shown.values()]], [2])


def test_numbers_keep_fifteen_digits_and_whole_ones_have_no_point():
    numbers = [0.1 + 0.2, 1 / 3, 12.0, -0.5, 0, 1e-5, 123456789012.0, 999999999.5, True]
    shown = ["0.3", "0.333333333333333", "12", "-0.5", "0", "1e-05", "123456789012", "999999999.5", "True"]
    assert rows_of(grid(saved(workbook([numbers, ["x"]])))) == [shown, ["x"] + [""] * 8]


def test_an_error_keeps_its_mark():
    assert case("error_cells.xlsx").cells[1].tolist()[1:] == ["60.5", "#N/A", "#DIV/0!", "63.5"]
    assert "#N/A" in str(one(analyse(CASES / "reading/error_cells.xlsx").gpi, unit="Birch").tolist())
    book = xlwt.Workbook()
    row = book.add_sheet("Sheet").row(0)
    row.write(0, "x")
    row.set_cell_error(1, "#DIV/0!")
    assert rows_of(grid(saved(book))) == [["x", "#DIV/0!"]]


def test_excel_2003_xml():
    table = analyse(CASES / "reading/excel2003_xml.xls").gpi
    assert one(table, unit="Alder", year="2011", indicator="literacy").gpi == pytest.approx(73.1 / 86.8)


def test_excel_2003_xml_skips_and_merges_cells():
    rows = """<Row ss:Index="2"><Cell ss:MergeAcross="1"><Data>a</Data></Cell>
        <Cell><Data>b</Data></Cell></Row>
        <Row><Cell ss:Index="3"><Data>c</Data></Cell></Row>"""
    assert rows_of(grid(xml_2003(rows))) == [["", "", ""], ["a", "a", "b"], ["", "", "c"]]
    assert (
        refusal(xml_2003('<Row ss:Index="900000"><Cell ss:Index="90"><Data>a</Data></Cell></Row>'))
        == "source.stray_cell"
    )


def test_the_bare_records_of_excel_4_are_read():
    def record(kind, body):
        return struct.pack("<HH", kind, len(body)) + body

    name = "Bélé".encode("cp1252")
    records = [
        record(0x409, struct.pack("<3H", 0, 0x10, 0)),
        record(0x42, struct.pack("<H", 1252)),
        record(0x443, bytes(12)),
        record(0x204, struct.pack("<4H", 0, 0, 0, len(name)) + name),
        record(0x203, struct.pack("<3Hd", 0, 1, 0, 61.5)),
        record(0xA, b""),
    ]
    assert rows_of(grid(b"".join(records), "census.xls")) == [["Bélé", "61.5"]]
    assert refusal(records[0] + records[3][:7], "census.xls") == "source.bad_workbook"


def test_a_cell_with_a_false_address_follows_the_one_before_it():
    assert rows_of(grid(rewritten(lambda xml: xml.replace(b'r="B2"', b'r="A@2"'))))[1] == ["North", "55.1%"]


def test_excel_2003_xmls_truth_values_are_no_figures():
    assert rows_of(grid(xml_2003('<Row><Cell><Data ss:Type="Boolean">1</Data></Cell></Row>'))) == [["True"]]
