"""What to tabulate: the validated settings."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from subnat_gdi.errors import InputError
from subnat_gdi.study import Caseless, Settings, Source, Texts
from subnat_gdi.study_file import explain

# The answers counted when a proportion names none.
_YES = ("1", "yes", "y", "true", "oui", "si", "sí", "sim")
_CONDITION = re.compile(r"(?s)(.+?)(>=|<=|!=|==?|>|<)(.*)")


@dataclass(frozen=True)
class Condition:
    column: str
    operator: str
    values: tuple[str, ...]

    @property
    def is_numeric(self) -> bool:
        return self.operator not in ("=", "!=")


def parse_condition(text: str) -> Condition:
    """
    >>> parse_condition("area = rural, town")
    Condition(column='area', operator='=', values=('rural', 'town'))
    """
    found = _CONDITION.fullmatch(text)
    if not found:
        raise InputError(f'"{text}" is not a test such as age>=25 or area=rural,town.')
    condition = Condition(found[1].strip(), found[2].replace("==", "="), _values(found[3]))
    if condition.is_numeric and not re.fullmatch(r"-?\d+(\.\d+)?", found[3].strip()):
        raise InputError(f'In "{text}", {found[2]} needs one number after it.')
    return condition


def _values(text: str) -> tuple[str, ...]:
    """A list split at commas; a comma that belongs to a value follows a backslash."""
    return tuple(value.strip().replace("\\,", ",") for value in re.split(r"(?<!\\),", text))


class Request(Settings):
    files: Annotated[list[Path], Field(min_length=1)]
    unit: str | None = None
    parents: Texts = []
    year: str | None = None
    groups: Texts = []
    sex: str | None = None
    female: str | None = None
    male: str | None = None
    proportions: dict[str, str] = {}
    means: dict[str, str] = {}
    where: Texts = []
    missing: Texts = []
    weight: str | None = None
    stratum: str | None = None
    cluster: str | None = None
    longitude: str | None = None
    latitude: str | None = None
    boundaries: Source | None = None
    boundary_unit: str | None = None
    boundary_parent: str | None = None
    crs: str | None = None
    decimal: Literal[".", ","] = "."
    engine: Annotated[Literal["duckdb", "spark"], Caseless] = "duckdb"
    master: str | None = None

    @classmethod
    def checked(cls, **settings: Any) -> Self:
        try:
            return cls(**settings)
        except ValidationError as error:
            raise explain(error, "The options", from_file=False) from None

    @model_validator(mode="after")
    def _settings_that_go_together(self) -> Self:
        located = [
            part is not None for part in (self.longitude, self.latitude, self.boundaries, self.boundary_unit)
        ]
        if any(located) != all(located) or all(located) == bool(self.unit):
            raise ValueError(
                "give either --unit, or all of --longitude, --latitude, --boundaries and --boundary-unit"
            )
        if not self.proportions and not self.means:
            raise ValueError("give at least one --proportion or --mean")
        if self.proportions.keys() & self.means.keys():
            raise ValueError("a proportion and a mean share a name")
        if bool(self.female) != bool(self.male):
            raise ValueError("--female and --male go together")
        if self.master and self.engine != "spark":
            raise ValueError("--master needs --engine spark")
        if len({column for _, column in self.key_roles}) < len(self.key_roles):
            raise ValueError("the unit, parents, year and groups need different columns")
        return self

    @property
    def key_roles(self) -> list[tuple[str, str]]:
        """The table's key columns, each with the flag of `run` that names it."""
        roles = [
            *(("parent", column) for column in [*self.parents, self.boundary_parent]),
            *[("unit", self.unit or self.boundary_unit), ("year", self.year)],
            *(("group", column) for column in self.groups),
        ]
        return [(role, column) for role, column in roles if column]

    @property
    def successes(self) -> dict[str, Condition]:
        """For each proportion, the answers that count towards it."""
        found = {}
        for name, text in self.proportions.items():
            column, colon, values = text.partition(":")
            if colon:
                found[name] = Condition(column.strip(), "=", _values(values))
            else:
                found[name] = (
                    parse_condition(text) if _CONDITION.fullmatch(text) else Condition(text, "=", _YES)
                )
        return found

    @property
    def conditions(self) -> list[Condition]:
        return [parse_condition(text) for text in self.where]
