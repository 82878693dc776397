"""What the tests of each format share. All their figures are invented."""

import io

import openpyxl
import pytest
from conftest import CASES

from subnat_gdi import InputError
from subnat_gdi.sources.formats import read_grids
from subnat_gdi.sources.source import Source

TEXT = "unit,x_female,x_male\nNorth,40,80\nSouth,90,60\n"
ROWS = [line.split(",") for line in TEXT.splitlines()]


def grid(content, name="table", **options):
    data = content.encode() if isinstance(content, str) else content
    (only,) = read_grids(Source(name, data), **options)
    return only


def rows_of(found):
    return found.cells.to_numpy().tolist()


def saved(book):
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def workbook(rows=ROWS):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def case(name, **options):
    return grid((CASES / "reading" / name).read_bytes(), name, **options)


def refusal(content, name="table"):
    """The code of the message with which the content is refused."""
    with pytest.raises(InputError) as caught:
        grid(content, name)
    return caught.value.messages[0].code
