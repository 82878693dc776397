import gc
import importlib
import io
import multiprocessing
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from string import Formatter

import geopandas as gpd
import pandas as pd
import pytest
import shapely
from hypothesis import settings

from subnat_gdi import InputError, Results, analyse
from subnat_gdi.messages import ENGLISH, Language, Message
from subnat_gdi.messages.catalogue import read_catalogue
from subnat_gdi.outcome import Outcome
from subnat_gdi.stages import keeping

ROOT = Path(__file__).resolve().parent.parent
REAL = ROOT.parent / "shared" / "data"
CASES = ROOT / "tests" / "cases"
AWKWARD = [
    "<img src=x onerror=alert(1)>",
    "</script><b>",
    "{{7*7}}",
    "{% if",
    "`tick`",
    "$x^2$",
    "=1+1",
    "الرباط",
]

# The tests of each of these folders share a worker, and so its browser, app and saved examples.
SHARING = ("app", "page")
# The workers get these first, in this order, so that none is left with a long one at the end.
LONGEST = (
    *SHARING, "test_offices", "test_records", "test_published", "test_outputs", "test_detection", "test_docs",
    "test_jobs", "test_layouts", "test_india_gdi", "test_simulations", "test_properties",
    "test_bundled_outlines", "test_join", "test_story", "test_few_clusters", "test_limits", "test_command",
)  # fmt: skip

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=15, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    # xdist would start with the files that have most tests, and not with the longest.
    config.option.loadscopereorder = False
    # The workers already fill the cores, and OpenBLAS's idle threads would spin on them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    def batch(item):
        is_shared = item.path.parent.name in SHARING and item.path.stem.startswith("test_")
        return item.path.parent.name if is_shared else item.path.stem

    turn = {name: number for number, name in enumerate(LONGEST)}
    items.sort(key=lambda item: turn.get(batch(item), len(turn)))
    for item in items:
        item.add_marker(pytest.mark.xdist_group(batch(item)))


def pytest_collection_finish():
    # Otherwise every full collection walks all the libraries that the tests have imported.
    gc.freeze()
    gc.set_threshold(200_000)


def unavailable(why):
    """A skip on a developer's machine; in CI, which installs what tests need, a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(why)


def needed(module):
    """A module that only some tests use, and that may not be installed."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError:
        unavailable(f"{module} is not installed")


@pytest.fixture(scope="session", autouse=True)
def _own_home(tmp_path_factory):
    """The app must not keep the tests' studies among the user's."""
    os.environ["SUBNAT_GDI_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="session")
def real():
    if not REAL.is_dir():
        pytest.skip(f"the published files, which may not be redistributed, are not in {REAL}")
    return REAL


@pytest.fixture(scope="module")
def kept_stages():
    """Share each reading and estimate among a file's tests, as the app does among a user's changes."""
    with keeping():
        yield


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    path = os.environ.get("CHROMIUM") or next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not path:
        unavailable("Chromium is not on PATH, nor named by CHROMIUM")
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-gpu",
        "--renderer-process-limit=1",
        "--disable-quic",
        "--disable-smooth-scrolling",
        # No page lives long enough to repay the optimising compiler, or a frame and process of its own.
        "--js-flags=--single-threaded-gc --no-opt --min-semi-space-size=32",
        "--disable-site-isolation-trials",
        # The address bar's own pages cost a second for each new page. This list replaces Playwright's.
        "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,"
        "WebUIReloadButton,PreloadTopChromeWebUI,AimEnabled,DestroyProfileOnBrowserClose,HttpsUpgrades,"
        "LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,"
        "PreconnectToSearch,RenderDocument,SpareRendererForSitePerProcess,ProactivelySwapBrowsingInstance,"
        "BackForwardCache",
    ]
    with sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=path, args=quiet)
        yield chromium
        chromium.close()


@pytest.fixture
def write(tmp_path):
    def write(text, name="table.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


@pytest.fixture
def read(write):
    """Analyse CSV text."""
    return lambda text, **options: analyse(write(text), **options)


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    """Run the command in this process, in a scratch folder. Returns its code, output and errors."""
    from subnat_gdi.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["subnat-gdi", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return (stop.value.code, *capsys.readouterr())

    return run


def command(*arguments, **options):
    return subprocess.run(
        [sys.executable, "-m", "subnat_gdi", *map(str, arguments)], capture_output=True, **options
    )


def forked_command(folder, prelude, *arguments):
    """The exit code and errors of the command, run in `folder` by a process that first runs `prelude`.

    The process is forked from one that has imported the package, which takes longer than most commands.
    """
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["subnat_gdi.cli", "subnat_gdi.api", "subnat_gdi.export.writer", "pytest"])
    errors = folder / "errors.txt"
    script = (
        f"import os, sys; os.chdir({str(folder)!r}); sys.argv[1:] = {list(map(str, arguments))!r}\n"
        f"sys.stderr = open({str(errors)!r}, 'w', buffering=1, encoding='utf-8')\n"
        f"{prelude}\nfrom subnat_gdi.cli import main; main()"
    )
    process = context.Process(target=exec, args=(script, {}))
    process.start()
    process.join()
    return process.exitcode, errors.read_text("utf-8")


def says(told, code, /, **values):
    """Whether there is a message with this code and these values, by itself or within another.

    `told` is an error, results (for their warnings), messages, or English text where only that is public.
    A wanted value may be one item of a list, or the code of a message. `row` and `column` are also those of
    the location, and `remedy` is one remedy's changes, by their dotted names.
    """
    assert code in read_catalogue("en"), f"{code} is not in the catalogue"
    if isinstance(told, str):
        return any(re.search(_pattern(form, values), told) for form in ENGLISH.forms(code))
    return any(
        message.code == code and all(_fits(_facts(message).get(name), own) for name, own in values.items())
        for message in _messages_in(told)
    )


@contextmanager
def refused_as(code, /, **values):
    """Like `pytest.raises`, for an `InputError` that `says` this."""
    with pytest.raises(InputError) as caught:
        yield caught
    assert says(caught.value, code, **values), caught.value.messages


def _messages_in(told):
    if isinstance(told, Results | Outcome):
        told = getattr(told, "_outcome", told).notes.warnings
    elif isinstance(told, InputError):
        told = told.messages
    elif isinstance(told, Message):
        yield told
        told = list(told.values.values())
    if isinstance(told, list | tuple):
        for part in told:
            yield from _messages_in(part)


def _facts(message):
    remedies = tuple({".".join(path): value for path, value in one.changes} for one in message.remedies)
    return (vars(message.at) if message.at else {}) | {"remedy": remedies} | message.values


def _fits(found, wanted):
    if isinstance(found, tuple) and not isinstance(wanted, tuple):
        return any(_fits(item, wanted) for item in found)
    return found == wanted or (isinstance(found, Message) and found.code == wanted)


def _pattern(form, values):
    """A catalogue's text with these values, and anything for the others. It may begin with a capital."""
    parts, unused = [], set(values)
    for literal, name, spec, _ in Formatter().parse(form.strip()):
        parts.append(re.escape(literal) if parts else f"(?i:{re.escape(literal)})")
        if name in values:
            shown = Language(phrases={"value": f"{{value:{spec}}}"}).phrase("value", value=values[name])
            parts.append(rf"(?<!\w){re.escape(shown)}(?!\w)")
            unused.discard(name)
        elif name:
            parts.append(".*")
    return "(?!)" if unused else "".join(parts)


def table(text):
    return pd.read_csv(io.StringIO(text), dtype={"unit": str}, skipinitialspace=True)


def rows(frame, **wanted):
    for column, value in wanted.items():
        frame = frame[frame[column] == value]
    return frame


def one(frame, **wanted):
    found = rows(frame, **wanted)
    assert len(found) == 1, f"{len(found)} rows have {wanted}"
    return found.iloc[0]


def counts(female, male, n, k=None, **columns):
    """Units U0, U1... with these counts of an indicator called x."""
    sizes = {"x_female_population": n, "x_male_population": n if k is None else k}
    units = [f"U{number}" for number in range(len(female))]
    return pd.DataFrame({"unit": units, "x_female_count": female, "x_male_count": male, **sizes, **columns})


def squares(**columns):
    """A row of one-degree squares, starting at 10°E on the equator."""
    size = len(next(iter(columns.values())))
    return gpd.GeoDataFrame(
        columns, geometry=[shapely.box(10 + i, 0, 11 + i, 1) for i in range(size)], crs=4326
    )


def gdi_inputs(**changes):
    """The inputs of a worked example whose GDI is 0.842706."""
    pairs = {
        "life_expectancy": (65, 61),
        "expected_schooling": (9, 8),
        "mean_schooling": (4, 7),
        "income": (2884.126, 10131.819),
    }
    columns = {
        f"{name}_{sex}": value
        for name, pair in pairs.items()
        for sex, value in zip(("female", "male"), pair, strict=True)
    }
    return {"unit": "A", **columns, **changes}
