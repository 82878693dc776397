"""A state planner's whole job, from India's published files to a GDI for its districts and a plan."""

import docx
import numpy as np
import pandas as pd
import pytest
import tomlkit
from conftest import one, rows
from pytest import approx

from subnat_gdi import analyse
from subnat_gdi.drafting.draft import draft_files
from subnat_gdi.drafting.writing import as_toml

pytestmark = pytest.mark.usefixtures("kept_stages")

FILES = [
    "offices/ind_orgi_ahs.csv",
    "tidy/india_districts_2011.csv",
    "tidy/india_states_gdi.csv",
    "jobs/india_plfs_wages_2019.csv",
    "boundaries/india_districts_2011.topo.json",
]
# Each is one line that the planner types into the draft.
STUDY_EDITS = {"aliases": "aliases.csv", "only": ["gdi"]}
PROXY_EDITS = {"income": "work"}
STATES_EDITS = {"keep": {"year": "2011"}}
WAGES_EDITS = {
    "header_rows": 5,
    "last_row": 43,
    "unit": "(1)",
    "columns": {"wage_female": "(9)", "wage_male": "(8)"},
    "missing": "0",
}
# The suggestions that a first run makes for the survey's states and districts, as confirmed.
ALIASES = """name,same_as
Orissa,ODISHA
Uttaranchal,UTTARAKHAND
Chandigarth,CHANDIGARH
New Delhi,NCT OF DELHI
Marigaon,Morigaon
Sibsagar,Sivasagar
Dantewada,Dakshin Bastar Dantewada
Kanker,Uttar Bastar Kanker
Kawardha,Kabeerdham
Pakaur,Pakur
East Nimar,Khandwa (East Nimar)
West Nimar,Khargone (West Nimar)
Sonapur,Subarnapur
Bulandshahar,Bulandshahr
Maharajganj,Mahrajganj
Haridwar,Hardwar
Pauri Garhwal,Garhwal
"""
BUDGET, CAP = 500_000_000, 60_000_000


@pytest.fixture(scope="module")
def study(real, tmp_path_factory):
    folder = tmp_path_factory.mktemp("india")
    draft = tomlkit.parse(as_toml(draft_files([real / name for name in FILES], folder)))
    assert len(STUDY_EDITS | PROXY_EDITS | STATES_EDITS | WAGES_EDITS) <= 10
    settings = draft.unwrap() | STUDY_EDITS
    settings["gdi"]["estimate"] |= PROXY_EDITS
    settings["table"][2] |= STATES_EDITS
    settings["table"][3] |= WAGES_EDITS
    (folder / "aliases.csv").write_text(ALIASES, "utf-8")
    (folder / "study.toml").write_text(tomlkit.dumps(settings), "utf-8")
    return folder / "study.toml"


@pytest.fixture(scope="module")
def results(study):
    return analyse(study, xlsx=False)


@pytest.fixture(scope="module")
def districts(results, real):
    """The districts' results, beside their census rows."""
    census = pd.read_csv(real / FILES[1], dtype={"code": str})
    return rows(results.gdi, group="").merge(census, left_on="unit", right_on="code")


def test_nearly_every_surveyed_district_has_a_gdi_with_an_interval(districts):
    districts = districts.dropna(subset="gdi")
    assert 270 <= len(districts) <= 284
    assert ((districts.gdi_low < districts.gdi) & (districts.gdi < districts.gdi_high)).all()
    assert set(districts.stability) == {"caution"} and set(districts.life_expectancy_origin) == {"modelled"}


@pytest.mark.parametrize("name", ["life_expectancy", "mean_schooling", "expected_schooling"])
def test_the_districts_pool_to_their_states_anchors(districts, real, name):
    published = rows(pd.read_csv(real / FILES[2]), year=2011)
    for state in ("Rajasthan", "Madhya Pradesh"):
        own = rows(districts, state=state.upper()).dropna(subset=f"{name}_female")
        anchor = one(published, state=state)
        for sex in ("female", "male"):
            pooled = np.average(own[f"{name}_{sex}"], weights=own[f"work_{sex}_population"])
            assert pooled == approx(anchor[f"{name}_{sex}"])


def test_income_follows_the_districts_workers_and_the_states_wages(districts):
    row = one(districts, district="Jalor")
    working = [row[f"work_{sex}_count"] / row[f"work_{sex}_population"] for sex in ("female", "male")]
    assert row.income_female / row.income_male == approx(191.93 / 311.64 * working[0] / working[1])


def test_rajasthan_gets_a_map_a_shortlist_a_capped_budget_a_brief_and_a_memo(study, tmp_path):
    settings = tomlkit.parse(study.read_text("utf-8")).unwrap()
    for table, column in zip(settings["table"], ("State_Name", "state", "state", "(1)"), strict=True):
        table["keep"] = table.get("keep", {}) | {column: "Rajasthan"}
    settings["shortlist"] = {"by": "gdi", "worst": 10}
    settings["budget"] = {"amount": BUDGET, "cap": CAP}
    settings["output"] = {"briefs": "Rajasthan", "memo": True, "figures": "png", "xlsx": False}
    own = study.with_name("rajasthan.toml")
    own.write_text(tomlkit.dumps(settings), "utf-8")
    results = analyse(own)
    results.save(tmp_path)

    gdi = rows(results.gdi, group="", parent="RAJASTHAN").dropna(subset="gdi")
    funded = results.table("allocation")
    assert len(gdi) == 32 and len(funded) == 10 and gdi.nsmallest(1, "gdi").name.item() in set(funded.name)
    assert (funded.allocated.sum(), funded.allocated.max()) == approx((BUDGET, CAP))
    first = funded.name.iloc[0]
    (brief,) = tmp_path.rglob("*ajasthan*.html")
    assert first in brief.read_text("utf-8") and f"{CAP:,}" in brief.read_text("utf-8")
    memo = docx.Document(tmp_path / "memo.docx")
    assert first in [cell.text for table in memo.tables for row in table.rows for cell in row.cells]
    assert memo.inline_shapes and list(tmp_path.rglob("*gdi*.png"))
