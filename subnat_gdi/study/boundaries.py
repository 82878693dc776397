"""Which polygons to join, and on what."""

from subnat_gdi.study.fields import Encoding, Settings, Source, Texts


class Boundaries(Settings):
    path: Source
    unit: str
    parent: str | None = None
    name: str | None = None
    level: str | None = None
    layer: str | None = None
    crs: str | None = None
    encoding: Encoding | None = None
    aliases: Source | None = None
    keep: dict[str, Texts] = {}
