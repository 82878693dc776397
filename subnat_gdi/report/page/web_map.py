"""A real folium map that works offline, drawn by the scripts in page/."""

import base64
import json
import re
from importlib.resources import files
from pathlib import Path
from typing import Any

import folium
import pandas as pd
from branca.element import Element, MacroElement

from subnat_gdi.errors import InputError
from subnat_gdi.outcome import Outcome
from subnat_gdi.report.page.payload import blocks

PAGE = Path(__file__).parent / "assets"
_LEAFLET = files("js_lib_leaflet") / "static" / "js_lib_leaflet"
MAP_SCRIPTS = (
    "dom",
    "blocks",
    "atlas",
    "view",
    "raster",
    "paint",
    "layer",
    "facts",
    "legend",
    "controls",
    "map",
)
# folium's popups ask jQuery for one thing only: elements from HTML.
_POPUP_HELPER = "window.$ ??= (html) => document.createRange().createContextualFragment(html).children;"
_MAP_OPTIONS: dict[str, Any] = {"zoom_snap": 0, "zoom_delta": 1, "max_zoom": 18, "fade_animation": False}


def leaflet(name: str) -> str:
    """A file of Leaflet, whose script opens with its own licence notice."""
    text = (_LEAFLET / name).read_text(encoding="utf-8")
    return text.replace("//# sourceMappingURL=leaflet.js.map", "")


def _picture(name: str) -> str:
    return "data:image/png;base64," + base64.b64encode((_LEAFLET / name).read_bytes()).decode()


def assets(names: tuple[str, ...], ending: str) -> str:
    return "\n".join((PAGE / f"{name}.{ending}").read_text(encoding="utf-8") for name in names)


def data_tags(map_name: str, data: list[str]) -> str:
    return "\n".join(
        f'<script type="application/octet-stream" data-for="{map_name}">{text}</script>' for text in data
    )


class _Verbatim(Element):
    """Text that branca must not read as a template."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self._text = text

    def render(self, **kwargs: Any) -> str:
        return self._text


class OfflineMap(folium.Map):
    """A map that asks nothing of the network, unless it is given a base map."""

    glyphicons_css = ""

    def __init__(self, basemap: str | None) -> None:
        super().__init__(location=(0, 0), zoom_start=1, tiles=None, font_size="14px", **_MAP_OPTIONS)
        self.default_js, self.default_css = [], []
        if basemap:
            if any(character in basemap for character in "<>`\"'\\") or "{{" in basemap or "{%" in basemap:
                raise InputError("A base map is a provider's name, or a tile address with {z}, {x} and {y}.")
            is_address = "{z}" in basemap
            try:
                folium.TileLayer(basemap, attr="Base map: its provider" if is_address else None).add_to(self)
            except ValueError as error:
                raise InputError(
                    f'"{basemap}" is no known base map. Give one such as "OpenTopoMap", or a tile address.'
                ) from error


class _Choropleth(MacroElement):
    def __init__(self, data: list[str]) -> None:
        super().__init__()
        self._data = data

    def render(self, **kwargs: Any) -> Any:
        assert self._parent is not None
        figure: Any = self.get_root()
        name = self._parent.get_name()
        styles = re.sub(r"images/[\w-]+\.png", lambda found: _picture(found[0]), leaflet("leaflet.css"))
        styles += assets(("map",), "css")
        pictures = {"iconUrl": "marker-icon", "iconRetinaUrl": "marker-icon-2x", "shadowUrl": "marker-shadow"}
        marker = json.dumps({key: _picture(f"images/{name}.png") for key, name in pictures.items()})
        library = (
            f'{leaflet("leaflet.js")}\nL.Icon.Default.imagePath = "";L.Icon.Default.mergeOptions({marker});'
        )
        library += _POPUP_HELPER
        head = f"<script>{library}</script><style>{styles}</style>"
        # First, so that plugins which the user adds find Leaflet loaded.
        figure.header.add_child(_Verbatim(head), name="subnat_gdi", index=1)
        figure.html.add_child(_Verbatim(data_tags(name, self._data)), name=self.get_name())
        script = (
            "(() => "
            f'{{\n"use strict";\n{assets((*MAP_SCRIPTS, "notebook"), "js")}\nstart({name}, "{name}");\n}})();'
        )
        figure.script.add_child(_Verbatim(script), name=self.get_name())


def web_map(outcome: Outcome, start: dict[str, Any]) -> folium.Map:
    chart = OfflineMap(outcome.study.output.basemap)
    chart.add_child(_Choropleth(blocks(outcome, start, pd.DataFrame())))
    return chart
