"""Grades and reasons: whether a ratio's denominator can bear it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.messages.terms import Sides, capitalised
from subnat_gdi.panel.model import CAUTION, UNSTABLE, marks, numbers
from subnat_gdi.study import Thresholds

GRADES = ("missing", "undefined", "unstable", "caution", "unassessed", "stable")
# Grades fit for ranks and for verdicts on point estimates.
USABLE = ("caution", "unassessed", "stable")


@dataclass(frozen=True)
class Rule:
    grade: str
    where: Array
    reason: str
    # Words for each row, put after the reason.
    detail: Array | None = None


def grade(rules: list[Rule], precise: Array) -> tuple[pd.Categorical, pd.Categorical]:
    """Each row's grade and reason, from the first rule of the worst grade that it meets."""
    ordered = [
        *sorted(rules, key=lambda rule: GRADES.index(rule.grade)),
        Rule("unassessed", ~precise, "no count, sample size or standard error was given"),
        Rule("stable", precise, "both figures are precise enough to compare"),
    ]
    grades, reasons = np.full(len(precise), -1), np.zeros(len(precise), dtype=int)
    texts: dict[str, int] = {}
    for rule in ordered:
        rows = np.flatnonzero(rule.where & (grades < 0))
        if len(rows):
            codes, details = (0, [""]) if rule.detail is None else pd.factorize(rule.detail[rows])
            sentences = (capitalised(": ".join(filter(None, [rule.reason, more]))) + "." for more in details)
            reasons[rows] = np.array([texts.setdefault(text, len(texts)) for text in sentences])[codes]
            grades[rows] = GRADES.index(rule.grade)
    return pd.Categorical.from_codes(grades, GRADES), pd.Categorical.from_codes(reasons, list(texts))


def figure_rules(frame: pd.DataFrame, what: str) -> list[Rule]:
    """What a figure's own absence, marks and origin say. `what` names it, as in "female income"."""
    doubt, detail = numbers(frame, "doubt", 0), marks(frame) if "mark" in frame else None
    absent = frame["value"].isna().to_numpy()
    unweighted = absent & (numbers(frame, "unweighted", 0) > 0)
    return [
        Rule("missing", unweighted, "no figure is published, and none can be pooled without populations"),
        Rule("missing", absent, f"no {what}", detail),
        Rule("unstable", doubt == UNSTABLE, f"the {what} is unreliable", detail),
        Rule("caution", numbers(frame, "stand_in", 0) > 0, f"the {what} rests on a stand-in", detail),
        Rule("caution", doubt == CAUTION, f"the {what} is in doubt", detail),
    ]


def variation_rules(cv_female: Array, cv_male: Array, sides: Sides, limits: Thresholds) -> list[Rule]:
    """A wide female error alone is never unstable: no girls among 500 is a finding."""
    error = "figure's standard error is"
    return [
        Rule(
            "unstable",
            cv_male > limits.cv_unstable,
            f"the {sides.male} {error} over {limits.cv_unstable:.1%} of it",
        ),
        *(
            Rule(
                "caution",
                cv >= limits.cv_caution,
                f"the {name} {error} {limits.cv_caution:.1%} of it or more",
            )
            for name, cv in ((sides.male, cv_male), (sides.female, cv_female))
        ),
    ]
