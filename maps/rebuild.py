"""Rebuild the manual's pictures from the bundled examples:  python maps/rebuild.py

It needs Chromium and LibreOffice on PATH.
"""

import io
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pdfplumber
from PIL import Image
from playwright.sync_api import Browser, sync_playwright

from subnat_gdi import analyse, example
from subnat_gdi.app.server import running
from subnat_gdi.report.figures.paper import save

HERE = Path(__file__).resolve().parent
TABLE, SHAPES = HERE.parent / "data/morocco.csv", HERE.parent / "boundaries/morocco.geojson"
SOURCE = "Haut-Commissariat au Plan"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def keep(name: str, png: bytes, width: int = 1280) -> None:
    """Write a picture as a small file: no wider than `width`, and with 256 colours."""
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.thumbnail((width, picture.height), Image.Resampling.LANCZOS)
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        HERE / f"{name}.png", optimize=True
    )


def printed_maps() -> None:
    arabic = analyse(example("morocco"), language="ar", title="النساء والرجال في إحصاء المغرب")
    illiteracy = analyse(TABLE, boundaries=SHAPES, indicators="illiteracy", sources=SOURCE)
    figures = {
        "morocco_map_illiteracy": illiteracy.figure(),
        "morocco_map_gdi": analyse(example("morocco")).figure("gdi"),
        "morocco_map_gdi_in_arabic": arabic.figure("gdi"),
        "invented_map_gdi_by_year": analyse(example("invented")).figure("gdi", year=[2012, 2022]),
    }
    for name, figure in figures.items():
        save(figure, png := io.BytesIO(), "png")
        keep(name, png.getvalue(), width=900)


def report(browser: Browser, folder: Path) -> None:
    analyse(example("morocco"), xlsx=False).save(folder)
    page = browser.new_page(viewport={"width": 1280, "height": 800}, offline=True)
    page.goto((folder / "report.html").as_uri())
    page.wait_for_selector("html[data-ready=true]")
    keep("morocco_report", page.screenshot())


def tutorial(browser: Browser, address: str, folder: Path) -> None:
    """Take the steps of docs/tutorial.md in the app, with a picture of each."""
    page = browser.new_page(viewport={"width": 1100, "height": 750}, locale="en-GB")
    page.set_default_timeout(120_000)

    def wait() -> None:
        page.wait_for_selector("body:not([aria-busy])", state="attached")

    def go(step: str) -> None:
        page.click(f"#step-{step}")
        wait()

    def fill(**texts: str) -> None:
        for control, text in texts.items():
            page.fill(f"#{control}-1", text)
            page.press(f"#{control}-1", "Enter")
            wait()

    def picture(name: str, height: int = 750) -> None:
        wait()
        keep(f"tutorial_{name}", page.screenshot(clip={"x": 0, "y": 0, "width": 1100, "height": height}))

    page.goto(address)
    picture("files", height=520)
    page.set_input_files("#chooser", [TABLE, SHAPES])
    picture("reading")
    go("meaning")
    picture("meaning", height=570)
    page.set_viewport_size({"width": 1100, "height": 820})
    go("plan")
    fill(worst="10")
    page.select_option("#by-1", label="Illiteracy")
    wait()
    fill(amount="50000000", currency="MAD")
    page.evaluate("scrollTo(0, 0)")
    picture("plan", height=820)
    page.set_viewport_size({"width": 1100, "height": 1000})
    go("report")
    fill(sources=SOURCE)
    page.frame_locator("iframe").locator("html[data-ready=true]").wait_for()
    picture("report", height=1000)
    go("downloads")
    with page.expect_download() as memo:
        page.get_by_role("link", name="The memo").click()
    memo.value.save_as(folder / "memo.docx")
    profile = f"-env:UserInstallation={(folder / 'office').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", "pdf", "memo.docx"], cwd=folder, check=True
    )
    with pdfplumber.open(folder / "memo.pdf") as pages:
        pages.pages[0].to_image(resolution=100, antialias=True).save(png := io.BytesIO(), quantize=False)
    keep("tutorial_memo", png.getvalue())


if __name__ == "__main__":
    printed_maps()
    with sync_playwright() as driver, tempfile.TemporaryDirectory() as scratch:
        os.environ["SUBNAT_GDI_HOME"] = scratch
        chromium = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        report(chromium, Path(scratch, "demo"))
        with running() as server:
            tutorial(chromium, server.address, Path(scratch))
