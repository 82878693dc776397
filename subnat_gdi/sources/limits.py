"""Sizes past which input is refused rather than left to exhaust the machine."""

import zipfile
from pathlib import Path

from subnat_gdi.errors import InputError

LIMITS = {
    "bytes": 1_000_000_000,
    "bytes when unpacked": 1_000_000_000,
    "bytes of settings": 1_000_000,
    "rows": 10_000_000,
    "columns": 16_384,
    "cells": 100_000_000,
    "estimates (places × years × groups × indicators)": 20_000_000,
    "polygons": 1_000_000,
    "vertices": 50_000_000,
}


def enforce(source: object, what: str, amount: int) -> None:
    if amount > LIMITS[what]:
        raise InputError(
            f"{source} has at least {amount:,} {what}; the limit is {LIMITS[what]:,}. "
            "Split it, or keep only the part you need."
        )


def check_file(path: Path, what: str = "bytes") -> None:
    """Refuse a file that is absent, empty or too large, packed or unpacked."""
    if not path.is_file():
        problem = "is a folder, not a file" if path.is_dir() else "does not exist"
        raise InputError(f"{path} {problem}. Check the path.")
    size = path.stat().st_size
    if size == 0:
        raise InputError(f"{path.name} is empty. Save or download it again.")
    enforce(path.name, what, size)
    if zipfile.is_zipfile(path):
        try:
            with zipfile.ZipFile(path) as archive:
                enforce(path.name, "bytes when unpacked", sum(m.file_size for m in archive.infolist()))
        except zipfile.BadZipFile as error:
            raise InputError(f"{path.name} is damaged ({error}). Save or download it again.") from error
