"""How soon the app shows a dropped file, and how long its page is ever unable to answer."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from measuring import print_header, print_row
from playwright.sync_api import Frame, Page, sync_playwright

from subnat_gdi.app.server import Server, running
from subnat_gdi.app.store import HOME_VARIABLE
from subnat_gdi.sources.bundle import example

IDLE = "body:not([aria-busy])"
_WATCH = """() => {
  window.longest = 0;
  new PerformanceObserver((tasks) => {
    for (const task of tasks.getEntries()) window.longest = Math.max(window.longest, task.duration);
  }).observe({ type: "longtask" });
}"""


@contextmanager
def app() -> Iterator[Server]:
    """The app, with its studies kept apart from the user's."""
    with tempfile.TemporaryDirectory() as home:
        os.environ[HOME_VARIABLE] = home
        with running() as server:
            yield server


def wait_for(page: Page | Frame, selector: str) -> None:
    """Playwright's own wait_for_selector looks only every half second."""
    page.wait_for_function("(selector) => !!document.querySelector(selector)", arg=selector, timeout=0)


def preview(page: Page, address: str, table: Path) -> tuple[float, float]:
    """Seconds until the sheet shows, and the page's longest task in milliseconds (0 if under 50)."""
    page.goto(address)
    page.evaluate(_WATCH)
    started = time.perf_counter()
    page.set_input_files("#chooser", table)
    wait_for(page, ".sheet")
    seconds = time.perf_counter() - started
    wait_for(page, IDLE)
    return seconds, page.evaluate("window.longest")


def measure_previews(folder: Path, large_table: Path) -> None:
    ordinary = Path(shutil.copy(example().with_suffix(".csv"), folder))
    print_header("table dropped on the app", "preview", "longest pause of the page")
    with app() as server, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        # The worker loads its libraries while a user looks for their file, so the first drop is not counted.
        preview(browser.new_page(), server.address, ordinary)
        for label, table in (("Morocco's census", ordinary), ("300,000 rows", large_table)):
            seconds, pause = preview(browser.new_page(), server.address, table)
            print_row(label, f"{seconds:.1f} s", f"{pause:.0f} ms")
