"""What report.html and embed.html share: one file that holds its styles, scripts, data and folium map."""

from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from subnat_gdi.messages import Message
from subnat_gdi.outcome import Outcome
from subnat_gdi.report.credits import credits
from subnat_gdi.report.page import payload, scripts


@pass_context
def _said(context: Context, value: Any) -> Any:
    return context["say"](value) if isinstance(value, Message) else value


_TEMPLATES = Environment(
    loader=FileSystemLoader(scripts.FOLDER / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=_said,
)


def whole_page(outcome: Outcome, name: str, data: dict[str, str], styles: list[str], **parts: Any) -> str:
    """The template `name`.html, started by the module `name`.js, with these blocks of data.

    A message among the `parts` is said in the study's language, and then escaped.
    """
    language, entry = outcome.language, f"{name}.js"
    return _TEMPLATES.get_template(f"{name}.html").render(
        **parts,
        say=language.say,
        phrase=language.phrase,
        tag=scripts.language_tag(language),
        direction=language.direction,
        credits=credits(outcome),
        map=_map_parts(outcome) if "shapes" in data else None,
        styles=Markup(scripts.styles(*styles)),
        import_map=Markup(scripts.import_map(entry)),
        modules=[scripts.PREFIX + path for path in scripts.modules(entry)],
        data=Markup(payload.data_tags("page", data)),
    )


def _map_parts(outcome: Outcome) -> dict[str, Any]:
    """folium's own element and script for the map. Its head is left out, since that fills the window."""
    from subnat_gdi.report.page.web_map import OfflineMap, leaflet

    chart = OfflineMap(outcome)
    figure: Any = chart.get_root()
    figure.render()
    return {
        "name": chart.get_name(),
        "element": Markup(figure.html.render()),
        "script": Markup(figure.script.render()),
        "leaflet_js": Markup(leaflet("leaflet.js")),
        "leaflet_css": Markup(leaflet("leaflet.css")),
    }
