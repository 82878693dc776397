"""How soon the app shows the new report after one change."""

import shutil
import time
from collections.abc import Callable
from pathlib import Path

from measuring import print_header, print_row
from playwright.sync_api import Frame, Page, sync_playwright
from previewing import IDLE, app, wait_for

_ROUNDS = 3
_LOWER = "Lower is better"
_DRAWN = "html[data-ready=true] canvas"
_PAINTED = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def _typing(control: str, text: Callable[[int], str]) -> Callable[[Page, int], None]:
    def edit(page: Page, round: int) -> None:
        page.fill(f"#{control}-1", text(round))
        page.press(f"#{control}-1", "Enter")

    return edit


# Each change is made on its own step, and no round comes back to a state that an earlier one has made.
_EDITS: dict[str, tuple[str, Callable[[Page, int], object]]] = {
    "title": ("report", _typing("title", lambda round: f"Title {round}")),
    "direction": ("meaning", lambda page, round: page.select_option(f"#better-{round + 1}-1", label=_LOWER)),
    "plan": ("plan", _typing("amount", lambda round: f"{round + 1}000000")),
    "language": ("report", lambda page, round: page.select_option("#language-1", index=round + 2)),
}


def _drawn_report(page: Page) -> Frame:
    wait_for(page, IDLE)
    frame = page.locator("#report").element_handle().content_frame()
    wait_for(frame, _DRAWN)
    frame.evaluate(_PAINTED)
    return frame


def _figures_and_words(report: Frame) -> list[str]:
    return report.locator("script[data-block]").all_text_contents()


def _seconds_to_report(page: Page, step: str, edit: Callable[[Page, int], object], round: int) -> float:
    before = _figures_and_words(_drawn_report(page))
    if step != "report":
        page.click(f"#step-{step}")
        wait_for(page, IDLE)
    started = time.perf_counter()
    edit(page, round)
    if step != "report":
        # A pointer's click would first wait for the page to stand still.
        page.dispatch_event("#step-report", "click")
    report = _drawn_report(page)
    seconds = time.perf_counter() - started
    if _figures_and_words(report) == before:
        raise RuntimeError(f"the report did not change after an edit under {step}")
    return seconds


def _study_file(stem: Path) -> Path:
    """The invented indicators get a direction, so that they are ranked."""
    path, table, shapes = (stem.with_suffix(ending) for ending in (".toml", ".csv", ".gpkg"))
    sections = [
        "version = 1",
        f'[[table]]\npath = "{table.name}"\nunit = "id"\nparents = ["state"]',
        f'[boundaries]\npath = "{shapes.name}"\nunit = "id"',
        "[all_indicators]\nlower_is_better = false",
    ]
    path.write_text("\n".join(sections), "utf-8")
    return path


def measure_edits(stem: Path, mapshaper_seconds: float | None) -> None:
    """From the change until the new report's map is drawn, beside mapshaper's whole run on the same files."""
    print_header("change in the app, 640 detailed units", "new report drawn", "against mapshaper's whole run")
    with app() as server, sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page(locale="en-GB")
        page.goto(server.address)
        page.set_input_files(
            "#chooser", [_study_file(stem), stem.with_suffix(".csv"), stem.with_suffix(".gpkg")]
        )
        page.click("#step-report", timeout=0)
        for name, (step, edit) in _EDITS.items():
            seconds = min(_seconds_to_report(page, step, edit, round) for round in range(_ROUNDS))
            print_row(
                name, f"{seconds:.2f} s", f"{seconds / mapshaper_seconds:.2f}" if mapshaper_seconds else ""
            )
