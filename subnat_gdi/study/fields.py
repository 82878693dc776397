"""The kinds of value that settings take."""

import codecs
import re
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainSerializer,
    ValidationInfo,
)

from subnat_gdi.text.names import fold


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _lower(value: Any) -> Any:
    return fold(value) if isinstance(value, str) else value


def _beside_study(value: Any, info: ValidationInfo) -> Any:
    if hasattr(value, "columns"):
        return value
    if not isinstance(value, str | Path):
        raise ValueError("give the path of a file, in quotes")
    folder = (info.context or {}).get("folder")
    # A study written on Windows must run elsewhere.
    return folder / PureWindowsPath(value).as_posix() if folder else Path(value)


def _source_text(value: Any) -> str:
    return value.as_posix() if isinstance(value, Path) else "a DataFrame"


def _around_one(band: tuple[float, float]) -> tuple[float, float]:
    if not 0 < band[0] <= 1 <= band[1]:
        raise ValueError("a band runs from at most 1 to at least 1, such as [0.97, 1.03]")
    return band


def rising(values: tuple[float, ...]) -> tuple[float, ...]:
    if list(values) != sorted(set(values)):
        raise ValueError("each number must be greater than the one before")
    return values


def _known_encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name.removesuffix("-sig")
    except LookupError:
        raise ValueError('no encoding has this name; usual ones are "utf-8" and "cp1252"') from None


def one_group(pattern: str) -> str:
    try:
        groups = re.compile(pattern).groups
    except re.error as error:
        raise ValueError(f"not a regular expression ({error})") from None
    if groups != 1:
        raise ValueError("put one pair of brackets around the part to keep, such as 'US(\\d+)'")
    return pattern


Texts = Annotated[list[str], BeforeValidator(as_list)]
Source = Annotated[Any, BeforeValidator(_beside_study), PlainSerializer(_source_text, when_used="json")]
Band = Annotated[tuple[float, float], AfterValidator(_around_one)]
Encoding = Annotated[str, AfterValidator(_known_encoding)]
Caseless = BeforeValidator(_lower)
Kind = Literal["proportion", "rate", "count", "amount", "median"]
Index = Literal["gii", "gdi_1995", "gem", "hdi"]


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )
