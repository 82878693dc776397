"""What a reader would see in each output, for the tests."""

import html
import re
from unittest import mock

import docx

from subnat_gdi.report import document
from subnat_gdi.report.editor import story_of
from subnat_gdi.report.memo import write_memo


def story(results, place=None):
    return story_of(results._outcome, place)


def said(results, *words):
    """Messages in the study's language, with ordinary spaces."""
    return " ".join(" ".join(map(results._outcome.language.say, words)).split())


def paragraph(results):
    return said(results, story(results).paragraph)


def text_of(page):
    body = re.sub(r"(?s)<(script|style).*?</\1>", " ", page[page.index("<body") :])
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())


def tables_of(page):
    """A brief's tables, each as a list of dictionaries keyed by heading."""
    found = []
    for table in re.findall(r"(?s)<table>(.*?)</table>", page):
        lines = [re.findall(r"(?s)<t[dh][ >].*?</t[dh]>", line) for line in table.split("</tr>")]
        found.append(_keyed([[text_of("<body>" + cell) for cell in line] for line in lines if line]))
    return found


def _keyed(lines):
    return [dict(zip(lines[0], line, strict=True)) for line in lines[1:]]


class Memo:
    def __init__(self, results, folder, name="memo"):
        self.path = folder / f"{name}.docx"
        # The chart is slow to draw, and has tests of its own.
        with mock.patch.object(document, "chart_of", return_value=[]):
            write_memo(results._outcome, self.path)
        self.file = docx.Document(self.path)
        self.paragraphs = [" ".join(one.text.split()) for one in self.file.paragraphs]
        self.headings = [one.text for one in self.file.paragraphs if one.style.name == "Heading 1"]
        self.tables = [
            _keyed([[cell.text for cell in row.cells] for row in table.rows]) for table in self.file.tables
        ]
        cells = [text for table in self.tables for row in table for pair in row.items() for text in pair]
        self.text = " ".join([*self.paragraphs, *cells])
