"""Which polygons to join, and on what."""

from pathlib import Path
from typing import Any

from pydantic import field_serializer, field_validator

from subnat_gdi.study.fields import Encoding, Settings, Source, Texts

AUTO = "auto"
_DOWNLOAD_PREFIX = "geoboundaries:"


def names_no_file(path: Any) -> bool:
    """Whether boundaries are asked for as "auto" or as a download, such as "geoboundaries:KEN:2"."""
    text = str(path).strip().lower() if isinstance(path, str | Path) else ""
    return text == AUTO or text.startswith(_DOWNLOAD_PREFIX)


class Boundaries(Settings):
    # It stays text where it names no file.
    path: Source
    unit: str | None = None
    parent: str | None = None
    name: str | None = None
    level: str | None = None
    layer: str | None = None
    crs: str | None = None
    swap_axes: bool = False
    encoding: Encoding | None = None
    keep: dict[str, Texts] = {}

    @field_validator("path", mode="wrap")
    @classmethod
    def _keep_requests(cls, value: Any, as_source: Any) -> Any:
        return str(value).strip() if names_no_file(value) else as_source(value)

    @field_serializer("path", mode="wrap", when_used="json")
    def _write_requests(self, value: Any, as_source: Any) -> Any:
        return value if isinstance(value, str) else as_source(value)

    @property
    def is_auto(self) -> bool:
        return isinstance(self.path, str) and self.path.lower() == AUTO

    @property
    def is_download(self) -> bool:
        return isinstance(self.path, str) and not self.is_auto
