"""The Gender Inequality Index."""

from collections.abc import Mapping

import numpy as np

from subnat_gdi.arrays import Array, divide, fill


def gii(
    *,
    female: Mapping[str, Array],
    male: Mapping[str, Array],
    maternal_mortality: Array,
    adolescent_births: Array,
) -> dict[str, Array]:
    """The index and its parts. Each side holds seats, secondary_education and labour_participation, in %."""
    health = np.sqrt(divide(10, np.clip(maternal_mortality, 10, 1000) * adolescent_births))
    power, labour = {}, {}
    for side, own, other in (("female", female, male), ("male", male, female)):
        # A geometric mean cannot take a zero.
        seats = np.select([own["seats"] == 0, other["seats"] == 0], [0.1, 99.9], own["seats"])
        power[side] = np.sqrt(seats * own["secondary_education"]) / 100
        labour[side] = own["labour_participation"] / 100
    women = np.cbrt(health * power["female"] * labour["female"])
    men = np.cbrt(power["male"] * labour["male"])
    reference = np.cbrt((health + 1) * sum(power.values()) * sum(labour.values()) / 8)
    harmonic = fill(divide(2 * women * men, women + men), women + men)
    return {
        "gii": 1 - divide(harmonic, reference),
        "health_female": health,
        **{f"empowerment_{side}": value for side, value in power.items()},
        **{f"labour_{side}": value for side, value in labour.items()},
    }
