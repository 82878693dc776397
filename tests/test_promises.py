"""What programs and stored files rely on. Add to promised.json; never take from it."""

import inspect
import json
import re

import pytest
import typer
from conftest import ROOT, one
from pydantic import BaseModel

import subnat_gdi
from subnat_gdi import study
from subnat_gdi.cli import app
from subnat_gdi.options import OPTION_KEYS
from subnat_gdi.study.synonyms import OF_SHORTLIST
from subnat_gdi.study_file import build_study

STORED = ROOT / "tests" / "stored"
PROMISED = json.loads((ROOT / "tests" / "promised.json").read_text("utf-8"))


def parameters(function):
    return [name for name in inspect.signature(function).parameters if name != "self"]


def python_api():
    members = {name: member for name, member in vars(subnat_gdi.Results).items() if not name.startswith("_")}
    functions = {name: getattr(subnat_gdi, name) for name in subnat_gdi.__all__} | members
    found = {
        name: parameters(function) for name, function in functions.items() if inspect.isfunction(function)
    }
    return found | {"subnat_gdi": subnat_gdi.__all__, "Results": list(members), "options": list(OPTION_KEYS)}


def flags():
    commands = typer.main.get_command(app).commands
    return {
        name: [
            flag
            for option in command.params
            for flag in (*option.opts, *option.secondary_opts)
            if flag.startswith("--")
        ]
        for name, command in commands.items()
    }


def study_keys():
    models = [
        model for model in vars(study).values() if isinstance(model, type) and issubclass(model, BaseModel)
    ]
    synonyms = {"Budget": list(OF_SHORTLIST), "Boundaries": ["aliases"]}
    return {
        model.__name__: [*model.model_fields, *synonyms.get(model.__name__, [])]
        for model in models
        if model.model_fields
    }


def columns():
    table = subnat_gdi.example("invented").with_suffix(".csv")
    same = {
        "literacy": "mean_schooling",
        "enrolment": "expected_schooling",
        "secondary_education": "mean_schooling",
    }
    same |= dict.fromkeys(["seats", "managers", "professionals", "labour_participation"], "life_expectancy")
    same |= {name: name for name in ("life_expectancy", "expected_schooling", "mean_schooling", "income")}
    mapping = {f"{new}_{sex}": f"{old}_{sex}" for new, old in same.items() for sex in ("female", "male")}
    mapping |= dict.fromkeys(["maternal_mortality", "adolescent_births"], "life_expectancy_male")
    runs = [
        subnat_gdi.analyse(subnat_gdi.example("morocco"), indicators="illiteracy"),
        subnat_gdi.analyse(
            subnat_gdi.example("invented"), clusters=True, budget=1e4, cost=1, budget_indicator="dropout"
        ),
        subnat_gdi.analyse(
            table, unit="district", columns=mapping, indices=["gii", "gdi_1995", "gem", "hdi"]
        ),
    ]
    last_with = {name: results for results in runs for name in results.tables}
    return {name: list(results.table(name)) for name, results in last_with.items()}


SURFACES = {"python": python_api, "flags": flags, "study": study_keys, "columns": columns}


@pytest.mark.parametrize("surface", SURFACES)
def test_the_public_surface_is_what_was_promised(surface):
    assert SURFACES[surface]() == {name: text.split() for name, text in PROMISED[surface].items()}


@pytest.mark.parametrize(
    ("surface", "page"), [("flags", "command-line"), ("study", "study-file"), ("columns", "results")]
)
def test_the_references_name_everything_promised(surface, page):
    words = set(re.findall(r"[\w-]+", (ROOT / "docs" / f"{page}.md").read_text("utf-8")))
    parts_of_indices = {"gii", "gdi_1995", "gem", "hdi"}
    promised = {
        word
        for name, text in PROMISED[surface].items()
        if name not in parts_of_indices
        for word in text.split()
    }
    assert {word for word in promised - words if not word.endswith(("_female", "_male"))} == set()


def test_a_setting_is_the_same_under_either_of_its_keys():
    choice = {"target": "male", "year": "2011", "group": "rural"}
    money, shapes = {"amount": 5}, {"path": "auto"}
    one_way = {"budget": money | choice | {"indicator": "pay"}, "boundaries": shapes | {"aliases": "a.csv"}}
    other = {"budget": money, "shortlist": choice | {"by": "pay"}, "boundaries": shapes, "aliases": "a.csv"}
    assert build_study("t.csv", {}, one_way) == build_study("t.csv", {}, other)
    assert build_study("t.csv", {"rank_by": "work"}, one_way).shortlist.by == {"work": 1}


def test_flags_name_an_indicator_and_its_unit(cli, write, tmp_path):
    table = write("district,sex,value\nAlder,F,12\nAlder,M,8\nBirch,F,9\nBirch,M,7\n")
    naming = ("--indicator-label", "value=Time to fetch water", "--indicator-unit", "value=hours")
    _, summary, _ = cli("run", table, *naming, "--lower-is-better", "value", "--no-xlsx", "--out", "out")
    settings = json.loads((tmp_path / "out/run.json").read_text("utf-8"))["settings"]
    assert "Time to fetch water" in summary and settings["indicator"]["value"]["unit"] == "hours"


def test_a_stored_version_1_study_still_gives_its_results():
    results = subnat_gdi.analyse(STORED / "version_1.toml")
    flag = one(results.flags, level="state")
    assert (flag.verdict, flag.year, flag.low_level, flag.band_low) == ("opposite_gaps", "2011", True, 0.95)
    assert one(results.table("change"), unit="003").ratio_start == 0.875
    assert results.unjoined.empty and results.table("allocation").shortfall_closed.sum() == pytest.approx(
        400, abs=1
    )
