"""Rebuild the figures in maps/ from the bundled examples:  python maps/rebuild.py

With Chromium on PATH it also retakes the README's screenshot.
"""

import shutil
import tempfile
from pathlib import Path

import subnat_gdi

HERE = Path(__file__).resolve().parent
FIGURES = {
    "morocco": {
        "map_gdi": ("png",),
        "map_higher_education": ("png", "svg", "pdf"),
        "map_higher_education_gap": ("png",),
        "map_higher_education_by_year": ("png",),
        "maps_of_indicators": ("png",),
    },
    "invented": {"map_gdi": ("png",), "map_gdi_by_year": ("png",)},
}


def screenshot(report: Path, chromium: str) -> None:
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=quiet)
        page = browser.new_page(viewport={"width": 1280, "height": 900}, offline=True)
        page.goto(report.as_uri())
        # The charts are drawn after the map.
        page.wait_for_selector("html[data-ready=true] .finding svg")
        page.screenshot(path=HERE / "morocco_report.png")


for example, figures in FIGURES.items():
    with tempfile.TemporaryDirectory() as folder:
        kinds = sorted({kind for kinds in figures.values() for kind in kinds})
        subnat_gdi.analyse(subnat_gdi.example(example), figures=kinds, xlsx=False).save(folder)
        for name in (f"{stem}.{kind}" for stem, kinds in figures.items() for kind in kinds):
            shutil.copy(Path(folder) / name, HERE / f"{example}_{name}")
        if example == "morocco" and (chromium := shutil.which("chromium")):
            screenshot(Path(folder) / "report.html", chromium)
