"""Rebuild the figures in maps/ from the bundled examples:  python maps/rebuild.py

With Chromium on PATH it also retakes the README's screenshot.
"""

import shutil
import tempfile
from pathlib import Path

from subnat_gdi import analyse, example
from subnat_gdi.report.figures.paper import save

HERE = Path(__file__).resolve().parent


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


morocco = analyse(example("morocco"), xlsx=False)
arabic = analyse(example("morocco"), title="النساء والرجال في إحصاء المغرب", settings={"language": "ar"})
invented = analyse(example("invented"))
higher_education = morocco.figure("higher_education")
figures = {
    "morocco_map_gdi.png": morocco.figure("gdi"),
    "morocco_map_gdi_in_arabic.png": arabic.figure("gdi"),
    "morocco_map_higher_education.png": higher_education,
    "morocco_map_higher_education.svg": higher_education,
    "morocco_map_higher_education.pdf": higher_education,
    "morocco_map_higher_education_gap.png": morocco.figure("higher_education", view="gap"),
    "morocco_map_higher_education_by_year.png": morocco.figure("higher_education", year=[2014, 2024]),
    "morocco_maps_of_indicators.png": morocco.figure(list(morocco.gpi["indicator"].unique())),
    "invented_map_gdi.png": invented.figure("gdi"),
    "invented_map_gdi_by_year.png": invented.figure("gdi", year=[2012, 2022]),
}
for name, figure in figures.items():
    save(figure, HERE / name, name.rpartition(".")[2])

if chromium := shutil.which("chromium"):
    with tempfile.TemporaryDirectory() as folder:
        morocco.save(folder)
        screenshot(Path(folder) / "report.html", chromium)
