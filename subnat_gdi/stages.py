"""Keeps each stage's result until its inputs change, for a program that runs one study after another."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd
from pydantic import BaseModel

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Notes

_Result = TypeVar("_Result")


@dataclass
class _Done:
    """`inputs` is held so that no other object can take the identity of one of them."""

    inputs: Any
    fingerprint: Any
    notes: Notes
    result: Any = None
    error: InputError | None = None


_KEPT: ContextVar[dict[str, list[_Done]] | None] = ContextVar("kept", default=None)


@contextmanager
def keeping() -> Iterator[None]:
    """Within this block, and in this thread, stages are kept. Elsewhere each is simply done."""
    token = _KEPT.set(defaultdict(list))
    try:
        yield
    finally:
        _KEPT.reset(token)


def kept(
    stage: str, inputs: Any, work: Callable[[Notes], _Result], notes: Notes | None = None, most: int = 3
) -> _Result:
    """The result of `work`, which is done again only if `inputs` have changed. Nobody may alter that result.

    Parameters
    ----------
    stage
        The name under which it is kept.
    inputs
        All that the work depends on: plain values, settings, files, arrays and dataclasses of these. A frame
        or a shape is the same only if it is the very same object.
    work
        The stage. Its notes, and any `InputError`, are given again with its result.
    notes
        Where those notes go.
    most
        How many of the stage's latest results to keep.

    >>> with keeping():
    ...     [kept("sum", year, lambda _, year=year: print(year)) for year in (2001, 2011, 2001)]
    2001
    2011
    [None, None, None]
    """
    stages, notes = _KEPT.get(), notes or Notes()
    if stages is None:
        return work(notes)
    fingerprint = _fingerprint(inputs)
    done = next((one for one in stages[stage] if one.fingerprint == fingerprint), None)
    if done is None:
        done = _Done(inputs, fingerprint, Notes(notes.progress))
        try:
            done.result = work(done.notes)
        except InputError as error:
            done.error = error
    stages[stage] = [done, *(one for one in stages[stage] if one is not done)][:most]
    notes.take_from(done.notes)
    if done.error:
        raise done.error.with_traceback(None)
    return done.result


class Once(Generic[_Result]):
    """Work that is done when it is first called for, so that it can be kept before it has been done."""

    def __init__(self, work: Callable[[], _Result]) -> None:
        self._work, self._results = work, list[_Result]()

    def __call__(self) -> _Result:
        self._results = self._results or [self._work()]
        return self._results[0]


def _fingerprint(value: Any) -> Any:
    if isinstance(value, BaseModel):
        value = value.model_dump(exclude_unset=True)
    elif is_dataclass(value):
        value = {own.name: getattr(value, own.name) for own in fields(value)}
    elif isinstance(value, pd.Categorical):
        value = value.codes, value.categories.tolist()
    if isinstance(value, dict):
        return {key: _fingerprint(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_fingerprint(item) for item in value]
    if isinstance(value, np.ndarray):
        # The bytes of an array of objects are their identities.
        return hashlib.sha256(value.tobytes()).digest()
    if isinstance(value, pd.Series | pd.api.extensions.ExtensionArray):
        return value.tolist()
    if isinstance(value, Path) and value.is_file():
        return value, value.stat().st_mtime_ns, value.stat().st_size
    return id(value) if isinstance(value, pd.DataFrame) else value
