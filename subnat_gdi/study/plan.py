"""Which years to compare, and how to spend a budget."""

from typing import Annotated, Literal

from pydantic import (
    Field,
    PositiveFloat,
)

from subnat_gdi.study.fields import Caseless, Settings


class Change(Settings):
    start: str | None = None
    end: str | None = None


class Budget(Settings):
    amount: PositiveFloat
    cost: Annotated[PositiveFloat | str, Field(union_mode="left_to_right")]
    indicator: str | None = None
    target: str = "female"
    pays_for: Annotated[Literal["everyone", "shortfall"], Caseless] = "everyone"
    year: str | None = None
    group: str = ""
