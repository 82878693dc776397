"""Bytes to text."""

from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from subnat_gdi.errors import InputError

# Left to choose among all encodings, the detector garbles accents.
USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(data: bytes, encoding: str | None = None) -> CharsetMatch | None:
    matches = from_bytes(data, cp_isolation=[encoding] if encoding else USUAL_ENCODINGS, threshold=10)
    # Bytes are not valid UTF-8 by chance, however odd a table's mix of scripts looks.
    return min(matches, key=lambda found: found.encoding != "utf_8", default=None)


def read_text(path: Path, encoding: str | None = None) -> str:
    match = decode(path.read_bytes(), encoding)
    if match is None:
        raise InputError(
            f"{path.name} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
            'Save it as UTF-8, or name its encoding, such as encoding = "cp1256" (--encoding).'
        )
    return str(match)
