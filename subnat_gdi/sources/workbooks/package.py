"""The zip of parts that an .xlsx or .xlsb workbook is."""

import re
import zipfile
from io import BytesIO
from pathlib import PurePosixPath
from typing import IO
from xml.etree import ElementTree

_FALSE_ADDRESS = re.compile(rb'(<(?:\w+:)?c\b[^<>]{0,200}?) r="(?![A-Za-z]+\d+")[^"]{0,20}"')


class Package:
    """Parts are named in lower case, and one that is absent is empty."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._members = {one.filename.lower().replace("\\", "/"): one for one in archive.infolist()}

    def __contains__(self, part: str) -> bool:
        return part in self._members

    def size(self, part: str) -> int:
        return self._members[part].file_size if part in self else 0

    def open(self, part: str) -> IO[bytes]:
        return self._archive.open(self._members[part]) if part in self else BytesIO()

    def read(self, part: str) -> bytes:
        with self.open(part) as stream:
            return stream.read()

    def parsed(self, part: str) -> ElementTree.Element:
        return ElementTree.fromstring(self.read(part) or b"<absent/>")

    def without_false_addresses(self) -> bytes | None:
        """The workbook with no address, such as A@3, that names no cell; None if it has none such.

        Some sites' exports have them. A cell with no address follows the one before it.
        """
        parts = {one.filename: self.read(name) for name, one in self._members.items()}
        mended = {
            x: _FALSE_ADDRESS.sub(rb"\1", own) for x, own in parts.items() if "/worksheets/" in x.lower()
        }
        if mended.items() <= parts.items():
            return None
        with zipfile.ZipFile(stream := BytesIO(), "w") as archive:
            for name, content in (parts | mended).items():
                archive.writestr(name, content)
        return stream.getvalue()

    def links(self, workbook: str) -> dict[str, str]:
        """The parts to which the part named `workbook` links, by each link's id."""
        parts = {}
        for link in self.parsed(f"xl/_rels/{workbook}.rels"):
            target = link.get("Target", "").lower()
            folder = "" if target.startswith("xl/") else "xl"
            parts[link.get("Id", "")] = str(PurePosixPath(folder, target)).lstrip("/")
        return parts
