"""What must hold for any input."""

import contextlib

import numpy as np
import pandas as pd
from conftest import counts, one, rows, squares
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from subnat_gdi import InputError, analyse
from subnat_gdi.reading.cells.numbers import read_cell
from subnat_gdi.reading.read.measures import parse
from subnat_gdi.text.names import fold

side = (
    st.integers(1, 5000)
    .flatmap(lambda n: st.tuples(st.integers(1, n), st.just(n)))
    # A lone 99 or 999 is rightly asked about, as a code for no data.
    .filter(lambda pair: {99, 999}.isdisjoint(pair))
)
tables = st.lists(st.tuples(side, side, st.sampled_from("STV")), min_size=2, max_size=9).map(
    lambda units: counts(
        *np.array([(f[0], m[0], f[1], m[1]) for f, m, _ in units]).T, parent=[unit[2] for unit in units]
    )
)
AS_GIVEN = {"find_totals": False}


@settings(max_examples=8)
@given(tables)
def test_swapping_the_sexes_mirrors_everything(frame):
    swapped = frame.rename(
        columns=lambda name: (
            name.replace("female", "male") if "female" in name else name.replace("male", "female")
        )
    )
    # 0.97 and 1.03 are not each other's reciprocals, so the band is mirrored too.
    ours, theirs = (
        analyse(frame, band=(0.97, 1.03), **AS_GIVEN),
        analyse(swapped, band=(1 / 1.03, 1 / 0.97), **AS_GIVEN),
    )
    gpi, mirrored = ours.gpi, theirs.gpi
    assert gpi.gpi.tolist() == approx((1 / mirrored.gpi).tolist())
    assert gpi.gpi_low.tolist() == approx((1 / mirrored.gpi_high).tolist(), rel=1e-5)
    sides = ["n_below", "n_above"]
    assert ours.audit[sides].to_numpy().tolist() == theirs.audit[sides[::-1]].to_numpy().tolist()


@settings(max_examples=8)
@given(tables, st.randoms())
def test_row_order_changes_nothing(frame, random):
    ours, theirs = analyse(frame), analyse(frame.iloc[random.sample(range(len(frame)), len(frame))])
    for name in ours.tables:
        pd.testing.assert_frame_equal(ours.table(name), theirs.table(name), check_exact=True)


@settings(max_examples=8)
@given(tables, st.sampled_from([0.01, 7, 1000]))
def test_a_common_rescaling_changes_no_ratio_or_verdict(frame, factor):
    def scaled(by):
        values = {f"x_{sex}": frame[f"x_{sex}_count"] * by for sex in ("female", "male")}
        errors = {f"{name}_se": np.sqrt(frame.x_male_population) * by for name in values}
        return analyse(
            frame[["unit", "parent"]].assign(**values, **errors, population=frame.x_female_population * by),
            settings={"indicator": {"x": {"kind": "amount"}}},
            **AS_GIVEN,
        )

    ours, theirs = scaled(1), scaled(factor)
    ratios, again = (results.gpi[["gpi", "gpi_low", "gpi_high"]].to_numpy() for results in (ours, theirs))
    assert ratios == approx(again, rel=1e-6, abs=1e-7, nan_ok=True)
    assert ours.audit.verdict.tolist() == theirs.audit.verdict.tolist()


@settings(max_examples=8)
@given(tables)
def test_pooling_in_two_steps_equals_pooling_in_one(frame):
    frame = frame.assign(
        x_female_n=frame.x_male_population, x_male_count=frame.x_male_count.mask(frame.index == 0)
    )
    stepwise, direct = (
        one(analyse(table, **AS_GIVEN).gpi, level="national")
        for table in (frame, frame.drop(columns="parent"))
    )
    columns = ["female", "male", "gpi_low", "gpi_high"]
    assert stepwise[columns].tolist() == approx(direct[columns].tolist(), rel=1e-6, nan_ok=True)


names = st.text("abAé -1", min_size=1, max_size=4).map(lambda text: f"x{text}".strip())


@settings(max_examples=10)
@given(
    st.lists(names, min_size=1, max_size=6, unique_by=lambda name: " ".join(name.casefold().split())),
    st.lists(names, min_size=1, max_size=6),
)
def test_every_row_and_polygon_is_accounted_for(units, shapes):
    frame = pd.DataFrame({"unit": units, "x_female": 1, "x_male": 2})
    join = analyse(frame, boundaries=squares(key=shapes), boundary_unit="key").table("join")
    assert set(join.unit) - {""} == set(units) and set(join.boundary_unit) - {""} == set(shapes)
    assert join.polygons.sum() == len(shapes) and rows(join, status="matched").boundary_unit.is_unique


messy = st.text() | st.text("0123456789.,' %()[]*-+eu:$١²", max_size=12)


@settings(max_examples=500)
@given(messy, st.sampled_from(".,"))
def test_any_cell_reads_as_a_finite_number_or_a_reason(text, decimal):
    reading = read_cell(text, decimal)
    assert np.isfinite(reading.value) or reading.mark or not reading.stray
    assert not np.isinf(reading.value) and (np.isfinite(reading.value) or reading.mark or not fold(text))


@settings(max_examples=200)
@given(st.text() | st.text("ab `+-*[]?\\", max_size=10))
def test_any_expression_gives_columns_or_our_own_error(text):
    names = ["a", "b", "a-b"]
    with contextlib.suppress(InputError):
        terms = parse(text, names, "table")
        assert terms and all(sign in (1, -1) and column in names for sign, column in terms)


@settings(max_examples=50)
@given(
    st.lists(
        st.lists(
            st.sampled_from(["", "1", "2.5", "0", "A", "Total", "unit", "x_f", "x_m", "2020", "*", '"']),
            max_size=4,
        ),
        max_size=5,
    ),
    st.booleans(),
)
def test_any_file_gives_results_or_our_own_error(tmp_path_factory, lines, headed):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text("unit,x_f,x_m\n" * headed + "\n".join(map(",".join, lines)))
    with contextlib.suppress(InputError):
        assert analyse(path).summary()
