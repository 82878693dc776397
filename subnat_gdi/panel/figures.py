"""Figures as dataclasses of arrays. A field that does not apply is constant, and takes no memory."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

import numpy as np

from subnat_gdi.arrays import Array, constant, is_constant
from subnat_gdi.messages import Words

# Values of `doubt`.
NO_DOUBT, CAUTION, UNSTABLE = 0, 1, 2
# Values of `origin`, and their names in results.
MEASURED, MODELLED, BORROWED = 0, 1, 2
ORIGINS = ("measured", "modelled", "borrowed")


def _usually(value: Any, dtype: Any = None) -> Callable[[], Array]:
    return lambda: np.asarray(value, dtype)


@dataclass(frozen=True, eq=False)
class Rows:
    """What is known of every figure, from the file onwards.

    value         the figure
    population    its denominator, and its weight in pooling
    n             the sample size; later, a proportion's effective sample or a rate's exposure
    records       the sample size behind a mean
    se            its standard error
    step          its last printed digit; 0 for an exact count
    mark          why it is missing or doubted, or None
    doubt         NO_DOUBT, CAUTION or UNSTABLE
    given         whether a table has a row for it
    series_break  whether its publisher marks a break in the series
    copied        whether a crosswalk carried it across a split
    table, row    where it was read
    """

    value: Array
    population: Array = field(default_factory=_usually(np.nan))
    n: Array = field(default_factory=_usually(np.nan))
    records: Array = field(default_factory=_usually(np.nan))
    se: Array = field(default_factory=_usually(np.nan))
    step: Array = field(default_factory=_usually(np.nan))
    published_ratio: Array = field(default_factory=_usually(np.nan))
    mark: Array = field(default_factory=_usually(None))
    doubt: Array = field(default_factory=_usually(NO_DOUBT, np.int8))
    given: Array = field(default_factory=_usually(False))
    series_break: Array = field(default_factory=_usually(False))
    copied: Array = field(default_factory=_usually(False))
    table: Array = field(default_factory=_usually(-1, np.int16))
    row: Array = field(default_factory=_usually(-1, np.int32))

    def __post_init__(self) -> None:
        for name, values in vars(self).items():
            if not getattr(values, "ndim", 0):
                object.__setattr__(self, name, constant(values, len(self.value)))

    def __len__(self) -> int:
        return len(self.value)

    @classmethod
    def blank(cls, size: int) -> Self:
        return cls(np.broadcast_to(np.nan, size))

    @property
    def is_marked(self) -> Array:
        marks = self.mark[:1] if is_constant(self.mark) else self.mark
        return np.broadcast_to(marks.astype(bool), len(self))

    def arrays(self) -> dict[str, Array]:
        return {one.name: getattr(self, one.name) for one in fields(self)}

    def take(self, rows: Array) -> Self:
        """The rows at these positions."""
        taken = {
            name: constant(values[:1], len(rows)) if is_constant(values) else values[rows]
            for name, values in self.arrays().items()
        }
        return type(self)(**taken)

    def scattered(self, positions: Array, size: int) -> Self:
        """These rows at their positions among `size` blank ones."""
        return self.blank(size).put(positions, self)

    def put(self, rows: Array, source: Self) -> Self:
        """A copy with the source's rows at these positions."""
        if not len(rows):
            return self
        changed = {}
        for name, old in self.arrays().items():
            new = getattr(source, name)
            if not (is_constant(old) and is_constant(new) and _same(old[0], new[0])):
                changed[name] = np.array(old, dtype=np.result_type(old, new))
                changed[name][rows] = new
        return replace(self, **changed)

    def where(self, chosen: Array, source: Self) -> Self:
        """A copy with the chosen rows taken from a source of the same length."""
        rows = np.flatnonzero(chosen)
        return self.put(rows, source.take(rows))

    def sharing(self, other: Self) -> Self:
        """The same rows, holding the other's arrays wherever they are equal, to save memory.

        >>> first = Rows(np.array([1.0, 2]), n=np.array([9, np.nan]))
        >>> second = Rows(np.array([1.0, 3]), n=np.array([9, np.nan])).sharing(first)
        >>> second.value.tolist(), second.n is first.n
        ([1.0, 3.0], True)
        """
        theirs = other.arrays()
        equal = [name for name, values in self.arrays().items() if _is_copy(values, theirs[name])]
        return replace(self, **{name: theirs[name] for name in equal})

    def doubted(self, where: Array, reason: Words, doubt: int = CAUTION) -> Self:
        """A copy with a mark on some rows; a graver doubt already there stays."""
        where = where & (self.doubt <= doubt)
        if not where.any():
            return self
        mark = np.array(self.mark)
        mark[where] = reason
        return replace(self, mark=mark, doubt=np.where(where, np.int8(doubt), self.doubt))


def _same(first: Any, second: Any) -> bool:
    return bool(first == second or (first != first and second != second))


def _is_copy(first: Array, second: Array) -> bool:
    """Bit for bit, so that missing values are equal too."""
    return not is_constant(first) and first.dtype == second.dtype and first.tobytes() == second.tobytes()


@dataclass(frozen=True, eq=False)
class Reported(Rows):
    """One side of an indicator as the tables give it, before its kind is known.

    count     the people that the figure counts
    moe       its 90% margin of error
    clusters  the survey clusters that it rests on
    people    the population that its own table gives for the place
    """

    count: Array = field(default_factory=_usually(np.nan))
    moe: Array = field(default_factory=_usually(np.nan))
    clusters: Array = field(default_factory=_usually(np.nan))
    people: Array = field(default_factory=_usually(np.nan))


@dataclass(frozen=True, eq=False)
class Figures(Rows):
    """One side of an indicator, with a row for each cell.

    covariance          with the other side's value
    degrees_of_freedom  of its standard error; infinite unless clusters were counted
    origin              MEASURED, MODELLED or BORROWED
    model_error         how far it moves when its model errs by one standard error; the sides' signs differ
    shared_error        the same, for the error that all places share
    pooled              whether it was pooled from its parts
    unweighted          whether its parts have figures but no weights
    covered, full       for a pooled figure, the weight of the parts that had one, and of all its parts
    members             a checksum of the units that were pooled
    """

    covariance: Array = field(default_factory=_usually(np.nan))
    degrees_of_freedom: Array = field(default_factory=_usually(np.inf))
    origin: Array = field(default_factory=_usually(MEASURED, np.int8))
    model_error: Array = field(default_factory=_usually(0.0))
    shared_error: Array = field(default_factory=_usually(0.0))
    pooled: Array = field(default_factory=_usually(False))
    unweighted: Array = field(default_factory=_usually(False))
    covered: Array = field(default_factory=_usually(np.nan))
    full: Array = field(default_factory=_usually(np.nan))
    members: Array = field(default_factory=_usually(0.0))

    @property
    def stand_in(self) -> Array:
        """Whether the figure is modelled or borrowed, in place of a measured one."""
        return self.origin != MEASURED
