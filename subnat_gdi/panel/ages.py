"""Age bands, as tables label them."""

import re
from itertools import pairwise

import numpy as np

from subnat_gdi.text.names import fold


def age_range(label: str) -> tuple[float, float] | None:
    """The first and last age of a band.

    >>> [age_range(label) for label in ("<1", "1 to 4", "85+", "7", "Not stated")]
    [(0, 0), (1, 4), (85, inf), (7, 7), None]
    """
    text = fold(label)
    ages = [int(age) for age in re.findall(r"\d{1,4}", text)]
    if len(ages) == 2:
        return ages[0], ages[1]
    if len(ages) != 1:
        return None
    if re.search(r"<|under|less|below|moins|menos", text):
        return 0, ages[0] - 1
    return ages[0], np.inf if re.search(r"[+≥>]|over|above|more|plus|más|mais", text) else ages[0]


def bands_overlap(labels: list[str]) -> bool:
    """Whether some of these labels are age bands that share an age.

    >>> bands_overlap(["15-24", "25+"]), bands_overlap(["15-24", "15+"]), bands_overlap(["Rural", "Urban"])
    (False, True, False)
    """
    like_ages = [label for label in labels if "-" in label or "+" in label or label.isdigit()]
    ranges = sorted(filter(None, map(age_range, like_ages)))
    return any(a[1] > b[0] or a[0] == b[0] for a, b in pairwise(ranges))
