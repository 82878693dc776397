"""The GDI of every cell, with its interval, grade, and the dimension behind its gap."""

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array, divide, fill, log
from subnat_gdi.estimates.comparison import GDI, Comparison
from subnat_gdi.estimates.intervals import Z
from subnat_gdi.estimates.parity import provenance
from subnat_gdi.estimates.stability import Rule, figure_rules, grade, variation_rules
from subnat_gdi.indices import development
from subnat_gdi.indices.development import DIMENSIONS, INPUTS, Goalposts
from subnat_gdi.panel.model import SEXES, Indicator, Panel, numbers
from subnat_gdi.study import Study


def _frames(panel: Panel, side: str) -> dict[str, pd.DataFrame]:
    return {name: panel.measures[name].sides[side] for name in INPUTS}


def input_values(panel: Panel, side: str) -> dict[str, Array]:
    return {name: numbers(frame, "value") for name, frame in _frames(panel, side).items()}


def flagged_names(flags: dict[str, Array]) -> pd.Categorical:
    """For each row, the names whose flag is set."""
    codes, patterns = pd.factorize(
        sum(flag.astype(np.int64) << bit for bit, flag in enumerate(flags.values()))
    )
    texts = [", ".join(name for bit, name in enumerate(flags) if pattern >> bit & 1) for pattern in patterns]
    return pd.Categorical.from_codes(codes, texts)


def compare_development(panel: Panel, study: Study) -> Comparison:
    goalposts, sides, limits = study.goalposts, study.sides, study.thresholds
    frames = {side: _frames(panel, side) for side in SEXES}
    inputs = {side: input_values(panel, side) for side in SEXES}
    indices = {side: development.dimensions(inputs[side], side, goalposts) for side in SEXES}
    f, m = (development.hdi(indices[side], goalposts) for side in SEXES)
    ratio = divide(f, m)

    slopes = {side: development.slopes(inputs[side], side, goalposts) for side in SEXES}
    terms = {
        side: np.array(
            [
                np.where(slopes[side][name] == 0, 0, slopes[side][name] * numbers(frames[side][name], "se"))
                for name in INPUTS
            ]
        )
        for side in SEXES
    }
    cv = {side: np.sqrt(np.nansum(terms[side] ** 2, axis=0)) for side in SEXES}
    shared = (
        slopes["female"]["income"]
        * slopes["male"]["income"]
        * numbers(frames["female"]["income"], "covariance", 0)
    )
    every = {(side, name): frame for side in SEXES for name, frame in frames[side].items()}
    any_error = np.any([np.isfinite(numbers(frame, "se")) for frame in every.values()], axis=0) & (ratio > 0)
    precise = any_error & np.isfinite(terms["female"] + terms["male"]).all(0)
    variance = np.where(
        any_error, np.maximum(cv["female"] ** 2 + cv["male"] ** 2 - 2 * fill(shared, 0), 0), np.nan
    )

    origin = provenance(*(list(frames[side].values()) for side in SEXES))
    smaller = np.fmin(origin["population_female"], origin["population_male"])
    rules = [
        *(
            rule
            for (side, name), frame in every.items()
            for rule in figure_rules(frame, f"{sides.name(side)} {name.replace('_', ' ')}")
        ),
        Rule("undefined", m == 0, f"the {sides.male} HDI is zero, so there is no ratio"),
        Rule(
            "unstable",
            smaller <= limits.gdi_population,
            f"one side numbers {limits.gdi_population:,g} people or fewer",
        ),
        *variation_rules(cv["female"], cv["male"], sides, limits),
        Rule("caution", f == 0, f"the {sides.female} HDI is zero"),
        Rule(
            "caution",
            np.min(list(indices["male"].values()), axis=0) < limits.low_dimension,
            f"a {sides.male} dimension index is under {limits.low_dimension:g}",
        ),
        Rule(
            "caution",
            any_error & ~precise,
            "some inputs have no standard error, so the interval is too narrow",
        ),
    ]
    stability, reason = grade(rules, precise)
    borrowed = {
        name: np.any([numbers(frames[side][name], "stand_in", 0) for side in SEXES], axis=0)
        for name in INPUTS
    }
    columns = {
        "female": f,
        "male": m,
        "ratio": ratio,
        "low": ratio * np.exp(-Z * np.sqrt(variance)),
        "high": ratio * np.exp(np.minimum(Z * np.sqrt(variance), 50)),
        "stability": stability,
        "reason": reason,
        "precise": precise,
        "testable": precise & (stability != "unstable"),
        "se_female": np.where(precise, f * cv["female"], np.nan),
        "se_male": np.where(precise, m * cv["male"], np.nan),
        "log_ratio": log(ratio),
        "log_variance": np.where(precise, variance, np.nan),
        "group": development.group(ratio, limits.gdi_groups),
        "stand_in": np.any(list(borrowed.values()), axis=0),
        "stand_ins": flagged_names(borrowed),
        "capped": flagged_names(
            {
                f"{name}_{sides.key(side)}": past
                for side in SEXES
                for name, past in development.capped(inputs[side], side, goalposts).items()
            }
        ),
        **{f"{name}_{side}": indices[side][name] for name in DIMENSIONS for side in SEXES},
        **{f"input_{name}_{side}": inputs[side][name] for name in INPUTS for side in SEXES},
        **_drivers(indices, ratio, goalposts),
        **origin,
        # An index has no printed digit.
        **{f"step_{side}": np.zeros(len(f)) for side in SEXES},
    }
    indicator = Indicator(GDI, str(sides.index_label(GDI)), method="log", adequacy=study.gdi.adequacy)
    return Comparison(indicator, limits.gdi_band, pd.DataFrame(columns, copy=False))


def _drivers(indices: dict[str, dict[str, Array]], ratio: Array, goalposts: Goalposts) -> dict[str, object]:
    """Each dimension's share of ln GDI, and the one that pulls hardest the way the GDI leans."""
    shares = {
        name: power * log(divide(indices["female"][name], indices["male"][name]))
        for name, power in goalposts.exponents.items()
    }
    pull = np.array(list(shares.values())) * np.sign(ratio - 1)
    known = np.isfinite(pull).all(0) & (ratio != 1)
    driver = np.argmax(fill(pull, 0), axis=0)
    closed = {name: ratio / np.exp(share) for name, share in shares.items()}
    return {
        **{f"{name}_contribution": share for name, share in shares.items()},
        "driver": pd.Categorical.from_codes(np.where(known, driver, -1), DIMENSIONS),
        **{f"gdi_if_{name}_closed": value for name, value in closed.items()},
        "gdi_if_driver_closed": np.where(known, np.choose(driver, list(closed.values())), np.nan),
    }
