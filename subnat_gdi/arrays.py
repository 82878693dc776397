"""Array types, and the whole-column operations that every stage uses."""

import os
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[Any]
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# Each thread holds a working copy of its columns, so more would cost more memory than they save time.
THREADS = min(os.cpu_count() or 1, 4)
# On shorter columns, threads only wait for the interpreter's lock.
_ROWS_WORTH_THREADS = 10_000


def map_in_threads(work: Callable[[_Item], _Result], items: Iterable[_Item], *, rows: int) -> list[_Result]:
    """The results, in order, of work on columns of this many rows. The work must change nothing shared."""
    if rows < _ROWS_WORTH_THREADS:
        return list(map(work, items))
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, items))


def in_background(work: Callable[[], _Result]) -> Future[_Result]:
    """Start work in a thread of its own. It gains only where it runs outside the interpreter's lock."""
    pool = ThreadPoolExecutor(1)
    started = pool.submit(copy_context().run, work)
    pool.shutdown(wait=False)
    return started


def divide(top: Any, bottom: Any) -> Array:
    """A quotient that is missing, never infinite, where the divisor is zero."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        quotient = np.asarray(np.true_divide(top, bottom))
    is_infinite = np.isinf(quotient)
    return np.where(is_infinite, np.nan, quotient) if is_infinite.any() else quotient


def log(values: Any) -> Array:
    """The natural logarithm, missing where there is none."""
    return np.log(np.where(np.greater(values, 0), values, np.nan))


def sum_by(slot: Array, values: Any, size: int) -> Array:
    """The sum of the values in each slot, counting a missing value as nothing."""
    values = np.asarray(values, dtype=float)
    return np.bincount(slot, np.where(np.isnan(values), 0, values), size).astype(float, copy=False)


def distinct(*codes: Array) -> Array:
    """The different whole numbers in the arrays, in order. `np.unique` hashes them, which is much slower.

    >>> distinct(np.array([3, 1, 3]), np.array([2, 1])).tolist()
    [1, 2, 3]
    """
    ordered = np.sort(np.concatenate(codes))
    return ordered[np.diff(ordered, prepend=ordered[:1] - 1) != 0]


def fill(values: Any, substitute: Any) -> Array:
    return np.where(np.isnan(values), substitute, values)


def constant(value: Any, size: int) -> Array:
    """A read-only column of one value, which takes no memory."""
    one = np.asarray(value)
    if one.dtype == object or one.size != 1:
        return np.broadcast_to(one, size)
    # The same as broadcast_to, in a fifth of its time.
    return np.ndarray(size, one.dtype, one.tobytes(), strides=(0,))


def is_constant(values: Array) -> bool:
    """Whether one value stands for the whole column, which then takes no memory."""
    return values.strides == (0,)


def any_known(values: Array) -> bool:
    return bool(np.isfinite(values[:1] if is_constant(values) else values).any())


def unless_blank(values: Array) -> Array:
    """The values or, if none is known, a constant that takes no memory."""
    return values if any_known(values) else np.broadcast_to(np.nan, len(values))


def categorical(codes: Array, labels: Sequence[Hashable]) -> pd.Categorical:
    """A column of labels by their codes, with -1 for none. Labels may repeat, and may be messages."""
    code_of: dict[Hashable, int] = {}
    recoded = np.array([*(code_of.setdefault(label, len(code_of)) for label in labels), -1])
    return pd.Categorical.from_codes(recoded[codes], dtype=_categories(*code_of), validate=False)


@lru_cache(maxsize=256, typed=True)
def _categories(*labels: Hashable) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(pd.Index(list(labels)))


def relabelled(column: Any, relabel: Callable[[Any], str]) -> pd.Categorical:
    """A column of messages as text, with each distinct one worded once. No message gives empty text.

    >>> relabelled(pd.Categorical(["a", None, "a"]), str.upper).tolist()
    ['A', '', 'A']
    """
    codes, labels = pd.factorize(column)
    return categorical(codes + 1, ["", *map(relabel, labels)])


def flagged_names(flags: Mapping[str, Array]) -> pd.Categorical:
    """For each row, the names whose flag is set."""
    pattern = np.sum([flag.astype(np.int64) << bit for bit, flag in enumerate(flags.values())], axis=0)
    _, firsts, codes = np.unique(pattern, return_index=True, return_inverse=True)
    return categorical(codes, [", ".join(name for name in flags if flags[name][row]) for row in firsts])
