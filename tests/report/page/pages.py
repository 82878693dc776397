"""A report open in headless Chromium with the network blocked, and the results that it was made from."""

import io
import re
from functools import cache
from itertools import combinations

import pandas as pd
import pytest
import shapely
from conftest import rows
from PIL import Image

from subnat_gdi import analyse, example
from subnat_gdi.report.page.report import report

_EXAMPLES = {}
HIGHER_EDUCATION = "#indicator=higher_education"
LOCATE = """([lng, lat]) => {
    const map = Object.values(window).find((value) => value instanceof L.Map);
    map.getContainer().scrollIntoView({ block: "nearest" });
    const [point, box] = [map.latLngToContainerPoint([lat, lng]), map.getContainer().getBoundingClientRect()];
    return [box.left + point.x, box.top + point.y];
}"""
# All that a reader can meet: text, and labels.
ALL_TEXT = """() => {
    const body = document.body.cloneNode(true);
    body.querySelectorAll("script, noscript").forEach((tag) => tag.remove());
    const labels = ["aria-label", "title", "placeholder"]
        .flatMap((name) => [...body.querySelectorAll(`[${name}]`)].map((tag) => tag.getAttribute(name)));
    body.querySelectorAll("*").forEach((tag) => tag.append(" "));
    return [body.textContent, ...labels].join(" ");
}"""


@cache
def _window(browser):
    """One for all the tests, with its idle tabs: a tab that is open loads a page in half the time."""
    context = browser.new_context(offline=True)
    context.set_default_timeout(30_000)
    context.route(re.compile("^https?://"), lambda route: route.abort())
    return context, []


class Page:
    def __init__(self, browser, url, width=1366, height=1000, ready="html[data-complete]"):
        context, self.idle = _window(browser)
        self.page, self.problems = self.idle.pop() if self.idle else context.new_page(), []
        self.page.bring_to_front()
        self.page.set_viewport_size({"width": width, "height": height})
        self.listeners = {
            "request": lambda request: request.url.startswith("http") and self.problems.append(request.url),
            "pageerror": lambda error: self.problems.append(error),
            "dialog": lambda dialog: (self.problems.append("a script ran"), dialog.dismiss()),
        }
        for event, listener in self.listeners.items():
            self.page.on(event, listener)
        self.page.goto(url)
        self.page.wait_for_selector(ready, state="attached")

    def close(self):
        """Leave the tab blank for the next test."""
        self.page.goto("about:blank")
        self.page.mouse.move(0, 0)
        self.page.emulate_media(media="null")
        for event, listener in self.listeners.items():
            self.page.remove_listener(event, listener)
        self.idle.append(self.page)

    def __getattr__(self, name):
        return getattr(self.page, name)

    def choose(self, **switches):
        for name, value in switches.items():
            self.select_option(f"select[name={name}]", value)
            self.wait_for_function(
                "([k, v]) => new URLSearchParams(location.hash.slice(1)).get(k) === v", arg=[name, value]
            )

    def colours_at(self, point, reach=0):
        x, y = self.evaluate(LOCATE, point)
        self.mouse.move(0, 0)
        strip = {"x": round(x) - reach, "y": round(y), "width": 2 * reach + 1, "height": 1}
        picture = self.screenshot(clip=strip, style=".names { display: none }")
        return {colour for _, colour in Image.open(io.BytesIO(picture)).convert("RGB").getcolors()}

    def tooltip_at(self, point):
        self.mouse.move(*self.evaluate(LOCATE, point))
        return self.inner_text(".map-tooltip")

    def legend(self):
        """The colour of each class in the legend's bar, by its label."""
        steps = self.eval_on_selector_all(
            ".legend .bar span", "all => all.map((one) => [one.title, one.getAttribute('style')])"
        )
        return {label: tuple(bytes.fromhex(style[-6:])) for label, style in steps}

    def class_at(self, point, reach=0):
        """The label of the class that is painted at a point."""
        colours = self.colours_at(point, reach)
        (label,) = [label for label, colour in self.legend().items() if colour in colours]
        return label

    def find(self, text):
        """Search for a place, and wait for its panel."""
        self.fill("#search", text)
        self.press("#search", "Enter")
        self.wait_for_selector("#panel:focus")

    def is_on_screen(self, selector):
        box, window = self.locator(selector).first.bounding_box(), self.viewport_size
        return box is not None and 0 <= box["y"] + box["height"] / 2 <= window["height"]

    def overlapping(self, selector):
        """The pairs of these elements whose boxes overlap."""
        boxes = self.eval_on_selector_all(selector, "all => all.map((one) => one.getBoundingClientRect())")
        shapes = [shapely.box(box["left"], box["top"], box["right"], box["bottom"]) for box in boxes]
        return [pair for pair in combinations(shapes, 2) if shapely.intersection(*pair).area > 4]

    def saved(self, button):
        with self.expect_download() as download:
            self.click(button)
        return download.value

    def column(self, title, section="#places"):
        position = self.locator(f"{section} thead th").all_inner_texts().index(title) + 1
        return self.locator(f"{section} tbody tr > :nth-child({position})").all_inner_texts()


@pytest.fixture
def visit(browser):
    pages = []

    def visit(path, fragment="", **options):
        pages.append(Page(browser, path.as_uri() + fragment, **options))
        return pages[-1]

    yield visit
    for page in pages:
        page.close()
        assert page.problems == []


class Saved:
    def __init__(self, results, folder):
        results.save(folder)
        self.results, self.folder, self.report = results, folder, folder / "report.html"
        shapes = results.geodata().drop_duplicates("name").set_index("name").geometry
        self.centres = {
            name: shapely.maximum_inscribed_circle(shape).coords[0] for name, shape in shapes.items()
        }

    def csv(self, name, /, **wanted):
        return rows(_read_back(self.folder / f"{name}.csv"), **wanted)


@cache
def _read_back(path):
    return pd.read_csv(path, dtype={"year": str, "group": str}).fillna({"group": ""})


def _saved_example(name, folders):
    """Made once for all the modules that use it."""
    if name not in _EXAMPLES:
        options = {"clusters": True, "indices": "hdi", "indicators": "dropout"} if name == "invented" else {}
        _EXAMPLES[name] = Saved(analyse(example(name), xlsx=False, **options), folders.mktemp(name))
    return _EXAMPLES[name]


@pytest.fixture
def morocco(tmp_path_factory):
    return _saved_example("morocco", tmp_path_factory)


@pytest.fixture
def invented(tmp_path_factory):
    return _saved_example("invented", tmp_path_factory)


@pytest.fixture
def shown(visit, tmp_path_factory):
    """Analyse a table, and open its report. By default, more of an indicator called x is better."""

    def shown(source, fragment="", window=(1366, 1000), **options):
        folder = tmp_path_factory.mktemp("report")
        if any(str(column).startswith("x_") for column in getattr(source, "columns", [])):
            options.setdefault("higher_is_better", None if options.get("lower_is_better") else "x")
        (folder / "report.html").write_text(report(analyse(source, **options)._outcome), "utf-8")
        return visit(folder / "report.html", fragment, width=window[0], height=window[1])

    return shown
