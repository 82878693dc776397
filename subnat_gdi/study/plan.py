"""Which years to compare, which places to shortlist, and how to spend a budget."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from subnat_gdi.concepts.catalogue import RankedOn
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.study.fields import Caseless, Settings, Texts, as_list

Rule = Literal["greatest_need", "need_and_population", "need", "population", "equal"]
Share = Annotated[float, Field(ge=0, le=1)]
# In "schooling>=10" the sign and the number are part of the name.
_WEIGHTED = re.compile(r"(.*[^<>!=])=\s*([-+]?[\d.]+)")


def _as_weights(value: Any) -> Any:
    """A name, or a list of names that may each end in `=weight`, as a table of weights."""
    if isinstance(value, dict):
        return value
    weights = {}
    for entry in as_list(value):
        weighted = _WEIGHTED.fullmatch(str(entry).strip())
        name, weight = weighted.groups() if weighted else (str(entry), 1)
        weights[name.strip()] = weight
    return weights


class Change(Settings):
    start: str | None = None
    end: str | None = None
    same_territory: Texts = []


class Shortlist(Settings):
    by: Annotated[dict[str, PositiveFloat], BeforeValidator(_as_weights)] = {}
    on: Annotated[RankedOn | None, Caseless] = None
    worst: PositiveInt | None = None
    target: str | None = None
    year: str | None = None
    group: str | None = None


class Budget(Settings):
    amount: PositiveFloat
    currency: str | None = None
    cost: Annotated[PositiveFloat | str | None, Field(union_mode="left_to_right")] = None
    pays_for: Annotated[Literal["everyone", "shortfall"], Caseless] = "everyone"
    rule: Annotated[Rule | None, Caseless] = None
    floor: NonNegativeFloat = 0.0
    cap: PositiveFloat | None = None
    reserve: Share | dict[str, Share] = 0.0

    @model_validator(mode="after")
    def _settings_that_go_together(self) -> Self:
        if self.cap is not None and self.floor > self.cap:
            raise InputError(Message("budget.floor_over_cap"))
        if self.rule == "greatest_need" and self.cost is None and self.cap is None:
            raise InputError(Message("budget.needs_cost"))
        return self

    @property
    def chosen_rule(self) -> Rule:
        """With a cost and no rule, places are funded in full one after another."""
        return self.rule or ("need_and_population" if self.cost is None else "greatest_need")
