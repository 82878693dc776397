"""Which files to write."""

from typing import Annotated, Literal

from pydantic import (
    BeforeValidator,
)

from subnat_gdi.study.fields import Caseless, Settings, Texts, as_list


class Output(Settings):
    figures: Annotated[list[Annotated[Literal["png", "svg", "pdf"], Caseless]], BeforeValidator(as_list)] = []
    gis: Annotated[list[Annotated[Literal["gpkg", "geojson"], Caseless]], BeforeValidator(as_list)] = []
    briefs: Texts = []
    xlsx: bool | None = None
    basemap: str | None = None
