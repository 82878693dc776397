"""The manual's examples run, its links lead somewhere, and its references are complete."""

import re
import runpy
import shlex
import shutil
import tomllib

import pandas as pd
import pytest
from conftest import ROOT, one, rows

from subnat_gdi import analyse
from subnat_gdi.study import Thresholds

pytestmark = pytest.mark.usefixtures("kept_stages")

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md")), ROOT / "data/README.md"]


def examples(page):
    return re.findall(r"```(sh|python|toml)\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)


@pytest.fixture
def follow(cli, tmp_path):
    def follow(page):
        for name in ("data/morocco.csv", "boundaries/morocco.geojson"):
            shutil.copy(ROOT / name, tmp_path)
        names, steps = {}, 0
        for language, text in examples(page):
            if language == "python":
                exec(text, names)
            elif language == "toml" and text.startswith("version"):
                (tmp_path / "example.toml").write_text(text, "utf-8")
                assert cli("check", "example.toml")[0] == 0
            elif language == "sh":
                for program, *arguments in map(shlex.split, text.splitlines()):
                    if program == "python":
                        runpy.run_path(arguments[0])
                    elif program == "subnat-gdi":
                        # The workbook takes most of a run's time, and has tests of its own.
                        code, _, errors = cli(*arguments, *["--no-xlsx"] * (arguments[0] == "run"))
                        assert code == 0, errors
            steps += 1
        return steps

    return follow


@pytest.mark.parametrize(
    "page",
    ["planning", "mapping", "auditing", "python", "study-file"],
)
def test_the_examples_run(follow, page):
    assert follow(f"docs/{page}.md") > 0


def test_the_gdi_guides_studies_make_an_index(tmp_path):
    def write(name, keys, **pairs):
        sides = {
            f"{key}_{sex}": pair[at]
            for key, pair in pairs.items()
            for at, sex in enumerate(["female", "male"])
        }
        pd.DataFrame(keys | sides).to_csv(tmp_path / name, index=False)

    # Invented figures. The districts are alike, so each must come out as its state.
    deaths = {"under_five_mortality": (50, 52), "infant_mortality": (42, 42)}
    write(
        "districts.csv",
        {"state": "Upland", "district": ["Alder", "Birch"]},
        **deaths,
        literacy=(40, 80),
        attendance=(70, 80),
        workers=(20, 70),
        population=(90_000, 90_000),
    )
    write(
        "states.csv",
        {"state": ["Upland"]},
        life_expectancy=(68, 63),
        expected_schooling=(10, 10),
        mean_schooling=(6, 6),
        income=(1000, 10_000),
    )
    *_, estimated, adapted = (text for kind, text in examples("docs/district-gdi.md") if kind == "toml")

    def index_of(study):
        (tmp_path / "study.toml").write_text(f"version = 1\n{study}", "utf-8")
        return one(analyse(tmp_path / "study.toml").gdi, unit="Alder").gdi

    # Only income differs, and ln(1000/100) is half of ln(10000/100).
    assert index_of(estimated) == pytest.approx(0.5 ** (1 / 3))
    write("own.csv", {"district": ["Alder", "Birch"]}, **deaths, literacy=(20, 80), wage=(300, 300))
    assert index_of(f'[[table]]\npath = "own.csv"\n{adapted}') == pytest.approx(0.25 ** (1 / 3))


def test_the_recipe_recovers_the_gdi_that_its_records_were_drawn_from(follow, tmp_path):
    shutil.copytree(ROOT / "docs/recipe", tmp_path, dirs_exist_ok=True)
    follow("docs/records.md")
    found = (
        rows(pd.read_csv(tmp_path / "gdi/gdi.csv"), level="district", stability="stable")
        .set_index("unit")
        .gdi
    )
    truth = rows(analyse(ROOT / "data/invented.toml").gdi, year="2022").set_index("unit").gdi
    assert len(found) == 59 and found.corr(truth) > 0.9 and (tmp_path / "gdi/map_gdi.png").exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


def test_the_pictures_are_those_that_the_manual_shows():
    shown = {name for page in PAGES for name in re.findall(r"maps/(\w+\.png)", page.read_text("utf-8"))}
    assert shown == {path.name for path in (ROOT / "maps").glob("*.png")}


def test_the_page_of_flags_is_current():
    script = runpy.run_path(str(ROOT / "docs/list_flags.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"](), "run python docs/list_flags.py"


def test_the_thresholds_shown_are_the_defaults():
    (shown,) = (text for _, text in examples("docs/study-file.md") if text.startswith("[thresholds]"))
    assert tomllib.loads(shown)["thresholds"] == Thresholds().model_dump(mode="json")


def test_ci_runs_the_readmes_test_command():
    command = next(text for _, text in examples("README.md") if "pytest" in text)
    assert command in (ROOT / ".ci/run").read_text("utf-8")
