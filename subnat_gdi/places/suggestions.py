"""Near matches, for the user to confirm."""

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process

from subnat_gdi.arrays import Array
from subnat_gdi.places.matching import Matching
from subnat_gdi.text.names import bare, words

_LOWEST_SCORE = 50
# Outside its own parent a name must be all but the same.
_LOWEST_SCORE_ELSEWHERE = 90
_MOST_COMPARISONS = 4_000_000
_DIRECTIONS = {
    word: spellings[0]
    for spellings in (
        ("east", "eastern", "est", "este", "leste", "purba", "purbi"),
        ("west", "western", "ouest", "oeste", "paschim", "pashchim", "pashchimi"),
        ("north", "northern", "nord", "norte", "uttar"),
        ("south", "southern", "sud", "sur", "sul", "dakshin"),
        *((word,) for word in ("upper", "lower", "central", "rural", "urban")),
    )
    for word in spellings
}


def _scores(ours: list[str], theirs: list[str]) -> Array:
    spelling = process.cdist(ours, theirs, scorer=fuzz.ratio, processor=bare)
    wording = process.cdist(
        ours, theirs, scorer=fuzz.token_set_ratio, processor=lambda text: " ".join(words(text))
    )
    return np.maximum(spelling, 0.8 * wording + 0.1 * spelling)


def _opposed(one: str, another: str) -> bool:
    """East Siang is never a spelling of West Siang."""
    first, second = (
        {_DIRECTIONS[word] for word in words(text) if word in _DIRECTIONS} for text in (one, another)
    )
    return bool(first and second) and first != second


def _best_pairs(units: pd.Series, shapes: pd.Series, lowest: float) -> list[tuple[int, int, int]]:
    if not 0 < len(units) * len(shapes) <= _MOST_COMPARISONS:
        return []
    scores = _scores(units.tolist(), shapes.tolist())
    rows, columns = np.nonzero(scores >= lowest)
    pairs, taken_rows, taken_columns = [], set(), set()
    for best in np.argsort(-scores[rows, columns], kind="stable"):
        row, column = rows[best], columns[best]
        if (
            row not in taken_rows
            and column not in taken_columns
            and not _opposed(units.iloc[row], shapes.iloc[column])
        ):
            pairs.append((units.index[row], shapes.index[column], round(scores[row, column])))
            taken_rows.add(row)
            taken_columns.add(column)
    return pairs


def shape_label(shapes: pd.DataFrame) -> pd.Series:
    return shapes["name"].where(shapes["name"] != "", shapes["key"])


def suggest(matching: Matching) -> pd.DataFrame:
    """At most one shape for each unpaired unit: columns unit, shape and score (0 to 100)."""
    units, shapes = matching.unpaired_units(), matching.unpaired_shapes()
    names, labels = units["name"], shape_label(shapes)
    # Codes that are near each other are no sign of anything.
    names, labels = (texts[~texts.str.fullmatch(r"\S*\d\S*|")] for texts in (names, labels))
    scopes = shapes["home"][labels.index]
    pairs = []
    for scope, own in names.groupby(units["home"]):
        nearby = labels[scopes == scope]
        pairs += _best_pairs(own, nearby, _LOWEST_SCORE)
        own, nearby = (
            own.drop([p[0] for p in pairs], errors="ignore"),
            nearby.drop([p[1] for p in pairs], errors="ignore"),
        )
        if len(own) == len(nearby) == 1:
            # The last of each is often one place under an old and a new name.
            pairs += _best_pairs(own, nearby, 0)
    pairs += _best_pairs(
        names.drop([p[0] for p in pairs]), labels.drop([p[1] for p in pairs]), _LOWEST_SCORE_ELSEWHERE
    )
    return pd.DataFrame(pairs, columns=["unit", "shape", "score"], dtype=int)
