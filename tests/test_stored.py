"""A study stored with the second release keeps its results."""

import pytest
from conftest import ROOT, rows

from subnat_gdi import analyse


def test_a_stored_study_with_a_plan_and_a_language_still_gives_its_results():
    results = analyse(ROOT / "tests/stored/second/study.toml")
    indices = rows(results.gdi, level="Provincia").set_index("unit").gdi.to_dict()
    assert indices == pytest.approx({"Lugo": 0.5, "Ourense": 0.8, "Pontevedra": 0.9, "A Coruña": 1})
    # Lugo's need alone would take 714 of the 1,000, and the cap passes the rest on.
    shares = results.table("allocation").set_index("unit").allocated.to_dict()
    assert shares == pytest.approx({"Lugo": 600, "Ourense": 400})
    assert results.unjoined.empty and "ellas" in results.summary()
