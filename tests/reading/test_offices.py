"""Downloads from statistics offices are read with no edits, or after the answers that are offered."""

import json
import re
import shutil
from pathlib import PurePosixPath

import pytest
from conftest import REAL, one, rows

from reading.helpers import reading_of
from subnat_gdi import InputError, analyse

pytestmark = pytest.mark.usefixtures("kept_stages")

MANIFESTS = [REAL / folder / "manifest.json" for folder in ("offices", "more_offices")]
OFFICES = [
    entry | {"folder": path.parent}
    for path in MANIFESTS
    for entry in (json.loads(path.read_bytes()) if path.exists() else [{"file": "absent"}])
]
# The files whose readings differ in a way that only their user can settle, and a word of the right answer.
ASKED = {
    "bra_pnud_idhm.xlsx": '"UF"',
    "chl_mideso_income.xlsx": '"region sexo"',
    "col_dane_poverty.xlsx": "all of them",
    "fra_insee_life_expectancy.xlsx": '"DEP"',
    "ind_iips_nfhs5.xls": "small samples",
    "npl_nso_enrolment.xlsx": '"Analytical Domains"',
}
# The files that say only in codes, or nowhere, what they measure, and one that measures a test for HIV.
UNSAID = {
    *("bra_ibge_illiteracy.xls", "eur_eurostat_unemployment.tsv", "fra_insee_wages.csv"),
    *("gbr_ons_life_expectancy.csv", "gha_gss_unemployment.csv", "kaz_bns_child_mortality.csv"),
    *("mys_dosm_labour.csv", "afg_dhs_quickstats.csv"),
}
# For each direction: the ratio of female to male that is even, and whether more is better.
EVEN = {"higher": (1, True), "lower": (1, False), "child_mortality": (0.82, False)}


def letters(text):
    return re.sub(r"[\W_]+", "", str(text).casefold())


def row_of(gpi, fact):
    """The last row of the fact's place that has its two figures, as they stand or in other units."""
    names = [letters(name) for name in (fact["place"], *fact.get("also", ()))]
    for scale in (1, 100, 1000):
        is_near = ((gpi[["female", "male"]] / scale - [fact["female"], fact["male"]]).abs() < 0.051).all(
            axis=1
        )
        for _, row in gpi[is_near][::-1].iterrows():
            if any(
                own and (own in name or name in own)
                for own in map(letters, row[["unit", "name"]])
                for name in names
            ):
                return row
    raise AssertionError(fact)


def assert_no_wrong_side(table, better):
    named = table[table.disadvantaged != ""]
    if better == "arguable" or named.empty:
        return
    assert better != "neither"
    even, more_is_better = EVEN.get(better, (1, True))
    ratio = named.female / (named.male + 5 * (better == "life_expectancy")) / even
    assert ((ratio - 1).abs() > (0.05 if better == "child_mortality" else 0.029)).all()
    assert (((ratio < 1) == more_is_better) == (named.disadvantaged == "female")).all()


@pytest.mark.parametrize("office", OFFICES, ids=lambda office: office["file"])
def test_a_download_gives_its_own_figures_and_places(real, tmp_path, office):
    # Our own name for a file would give its subject away.
    path, options = (
        shutil.copy(office["folder"] / office["file"], tmp_path / PurePosixPath(office["path"]).name),
        {},
    )
    if office["file"] in ASKED:
        answers = InputError(*reading_of(path).questions).answers
        (options,) = [answer.options for answer in answers if ASKED[office["file"]] in answer.text]
    words = ["unit", "name", "parent", "year", "group", "disadvantaged"]
    gpi = analyse(path, **options).gpi.astype(dict.fromkeys(words, object)).fillna(dict.fromkeys(words, ""))
    row = [row_of(gpi, fact) for fact in office["facts"]][-1]
    if office["better"] not in ("neither", "arguable") and office["file"] not in UNSAID:
        assert row.better == ("higher" if EVEN.get(office["better"], (1, True))[1] else "lower")
    level = rows(gpi, level=row.level)
    assert_no_wrong_side(
        rows(level, indicator=row.indicator, group=row.group, year=row.year), office["better"]
    )
    assert not set(map(letters, office["totals"])) & set(map(letters, {*level.unit, *level["name"]}))
    # Abolished districts may be listed without figures, and new ones before they have any.
    measured = level.dropna(subset=["female", "male"])
    counts = [
        len(own.drop_duplicates(["unit", "parent"]))
        for own in (level, measured, rows(measured, year=row.year))
    ]
    assert min(abs(count - office["places"]) for count in counts) <= max(1, office["places"] * 0.03)


@pytest.mark.parametrize("name", ["ahh", "ipg"])
def test_indonesias_regencies_are_in_their_provinces(real, name):
    keys = reading_of(real / f"jobs/indonesia/{name}.xlsx").placed.observations.keys
    places = keys[[0, 1]].drop_duplicates()
    assert ((places[1] != "").sum(), places[0].nunique(), keys["year"].nunique()) == (514, 34 + 1, 12)


def test_spains_rates_run_with_no_flag_and_unemployment_is_a_harm(real):
    found = analyse(real / "offices" / "esp_ine_labour_rates.csv").gpi
    provinces = rows(found, level="Provincias", year="2023T4")
    assert (provinces.unit.nunique(), provinces.indicator.nunique()) == (52, 3)
    soria = one(provinces, name="Soria", indicator="Tasa de paro de la población")
    assert (round(soria.gpi, 2), soria.disadvantaged) == (3.03, "female")
