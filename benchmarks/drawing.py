"""How long a page takes to draw in headless Chromium, with the network blocked."""

import re
import shutil
import statistics
import time
from importlib.resources import files
from pathlib import Path

from playwright.sync_api import Error, Page, Route, sync_playwright

PATIENCE_SECONDS = 120
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
_PAINTED = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
_SWITCH = """async (position) => {
    const select = document.querySelector("select[name=indicator]");
    const title = document.querySelector(".view-title");
    const started = performance.now();
    const changed = new Promise((done) => new MutationObserver(done).observe(title, { childList: true }));
    select.selectedIndex = (select.selectedIndex + 1) % select.length;
    select.dispatchEvent(new Event("change"));
    await changed;
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return (performance.now() - started) / 1000;
}"""
# The baseline asks CDNs for its scripts. It gets Leaflet from disk, and a d3 (for legends) that does nothing.
_IDLE_D3 = """window.d3 = new Proxy(() => {}, {
    get: (_, key) => (key === Symbol.toPrimitive ? () => 0 : d3),
    apply: () => d3,
});"""


def _serve(route: Route) -> None:
    name = route.request.url.rsplit("/", 1)[-1]
    if name in ("leaflet.js", "leaflet.css"):
        route.fulfill(path=str(files("js_lib_leaflet") / "static" / "js_lib_leaflet" / name))
    elif name.startswith("d3"):
        route.fulfill(body=_IDLE_D3, content_type="text/javascript")
    else:
        route.abort()


def _open(page: Page, path: Path, drawn: str) -> float:
    started = time.perf_counter()
    page.goto(path.as_uri(), wait_until="commit")
    # wait_for_selector looks only every half second.
    page.wait_for_function("(drawn) => !!document.querySelector(drawn)", arg=drawn)
    page.wait_for_load_state()
    page.evaluate(_PAINTED)
    return time.perf_counter() - started


def draw(path: Path, *, is_report: bool) -> tuple[float | None, float | None]:
    """Seconds until the map is drawn, and the median for a first switch: the quickest of three browsers."""
    first = _draw_once(path, is_report)
    if first[0] is None:
        return first
    tries = [first, *(_draw_once(path, is_report) for _ in range(2))]
    return min(tries, key=lambda seconds: seconds[0] or PATIENCE_SECONDS)


def _draw_once(path: Path, is_report: bool) -> tuple[float | None, float | None]:
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=_QUIET)
        page = browser.new_page(viewport={"width": 1366, "height": 900})
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.route(re.compile("^https?://"), _serve)
        page.goto("data:text/html,warm")
        try:
            if not is_report:
                return _open(page, path, "path.leaflet-interactive"), None
            seconds = _open(page, path, "html[data-ready=true]")
            return seconds, statistics.median(page.evaluate(_SWITCH, step) for step in range(9))
        except Error:
            return None, None
        finally:
            browser.close()
