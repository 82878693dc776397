"""The result tables, with the columns that users' scripts rely on."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from subnat_gdi.arrays import categorical, relabelled
from subnat_gdi.errors import InputError
from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.export.columns import gdi_rows, gpi_rows, index_rows
from subnat_gdi.findings.audit import AUDIT_COLUMNS, AUDIT_TYPES
from subnat_gdi.findings.planning.plan import Plan
from subnat_gdi.messages import Message
from subnat_gdi.outcome import Outcome

_ROWS_IN_A_PART = 20_000
# These hold messages, and so are in the study's language.
_PROSE_COLUMNS = ["reason", "marks"]
_SIDE_WORD = re.compile(r"(?<![a-z])(?:fe)?male(?![a-z])")

# Rows whose `cell` column points into the panel, and their indicator if the table has that column.
Body = tuple[str | None, pd.DataFrame]


class Tables:
    """Builds each table in parts, so that a large one is never whole in memory."""

    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome
        self._findings = dict(outcome.findings.tables())

    @property
    def names(self) -> list[str]:
        return [*self._makers, *(["join"] if self._outcome.join else [])]

    def whole(self, name: str) -> pd.DataFrame:
        parts = [pd.DataFrame({key: _plain(own) for key, own in part.items()}) for part in self.parts(name)]
        return pd.concat(parts, ignore_index=True) if len(parts) > 1 else parts[0]

    def parts(self, name: str) -> Iterator[pd.DataFrame]:
        if name == "join" and self._outcome.join:
            yield self._outcome.join.account_in(self._outcome.language)
            return
        bodies = ((indicator, self._worded(rows)) for indicator, rows in self._makers[name]())
        for indicators, rows in map(_as_one, _batches(bodies)):
            keys = self._keys.take(rows["cell"].to_numpy(dtype=int)).reset_index(drop=True)
            if indicators is not None:
                keys["indicator"] = indicators
            if "aggregate" in rows:
                rows = self._naming_aggregates(rows)
            part = pd.concat([keys, self._in_sides_words(rows.drop(columns="cell"))], axis=1)
            if "path" in part:
                part["path"] = part.pop("path")
            if not part.columns.is_unique:
                twice = part.columns[part.columns.duplicated()][0]
                raise InputError(Message("export.group_like_column", column=twice))
            yield part

    @cached_property
    def _makers(self) -> dict[str, Callable[[], Iterable[Body]]]:
        """What makes each table that this study has, in the order of the workbook's sheets."""
        outcome = self._outcome
        makers: dict[str, Callable[[], Iterable[Body]]] = {}
        if outcome.has_gpi:
            makers["gpi"] = self._parity
        if GDI in outcome.comparisons:
            makers[GDI] = self._development
        makers |= {name: partial(self._index, name) for name in outcome.indices}
        makers["audit"] = lambda: [(None, self._audit)]
        makers |= {name: partial(self._found, name) for name in self._findings if name != "audit"}
        if plan := outcome.plan:
            makers["shortlist"] = partial(self._planned, plan, plan.ranking)
        if plan and plan.allocation:
            makers["allocation"] = partial(self._planned, plan, plan.allocation.units)
            makers["allocation_aggregates"] = partial(self._planned, plan, plan.allocation.aggregates)
        return makers

    def _parity(self) -> Iterator[Body]:
        for name, found in self._outcome.comparisons.items():
            if name != GDI:
                yield name, gpi_rows(found)

    def _development(self) -> Iterator[Body]:
        yield None, gdi_rows(self._outcome.comparisons[GDI])

    def _index(self, name: str) -> Iterator[Body]:
        yield None, index_rows(self._outcome.indices[name])

    def _found(self, table: str) -> Iterator[Body]:
        yield from (self._reconciliations if table == "reconciliation" else self._findings[table]).items()

    def _planned(self, plan: Plan, rows: pd.DataFrame) -> Iterator[Body]:
        # A side that is planned for on its own level need not be behind.
        behind = None if plan.on == "level" else plan.side
        rows = rows.assign(disadvantaged=behind or "", ranked_on=plan.on, ranked_for=plan.side or "")
        if plan.allocation and "allocated" in rows:
            rows["currency"] = plan.allocation.currency
        yield plan.name, rows

    def _worded(self, rows: pd.DataFrame) -> pd.DataFrame:
        prose = [name for name in _PROSE_COLUMNS if name in rows]
        return rows.assign(**{name: relabelled(rows[name], self._outcome.language.say) for name in prose})

    @cached_property
    def _keys(self) -> pd.DataFrame:
        panel = self._outcome.panel
        places, parents = panel.places, panel.places["parent"].to_numpy().clip(0)
        own = {"unit": places["unit"], "name": places["name"]}
        own["parent"] = places["unit"].take(parents).reset_index(drop=True).where(places["depth"] > 1, "")
        if len(panel.levels) > 3:
            # Two levels down, a unit and its parent no longer identify a place.
            steps = [places["unit"].take(panel.ancestors(d)).to_numpy() for d in range(1, len(panel.levels))]
            own["path"] = pd.Series(
                [" / ".join(row[:d]) for *row, d in zip(*steps, places["depth"], strict=True)]
            )
        keys = pd.DataFrame(own).take(panel.place).reset_index(drop=True)
        keys.insert(0, "level", pd.Categorical.from_codes(panel.depth, panel.levels))
        return keys.assign(year=panel.cells["year"], group=panel.cells["group"])

    def _in_sides_words(self, body: pd.DataFrame) -> pd.DataFrame:
        sides = self._outcome.study.sides
        if sides.are_sexes:
            return body

        def reworded(text: str) -> str:
            return _SIDE_WORD.sub(lambda found: sides.key(found[0]), text)

        for column in body.columns.intersection(["gap", "disadvantaged", "ranked_for"]):
            body[column] = body[column].astype("category").cat.rename_categories(reworded)
        return body.rename(columns=reworded)

    @cached_property
    def _audit(self) -> pd.DataFrame:
        """Kept, since its sentences are slow to word and the workbook needs them again."""
        outcome = self._outcome
        summaries = list(map(outcome.language.say, outcome.audit_summaries(outcome.audit)))
        rows = outcome.audit.assign(summary=summaries).reindex(columns=["cell", *AUDIT_COLUMNS])
        order = np.lexsort([rows["cell"], pd.factorize(rows["indicator"])[0]])
        return rows.take(order).astype(AUDIT_TYPES)

    @cached_property
    def _reconciliations(self) -> dict[str, pd.DataFrame]:
        outcome, worded = self._outcome, {}
        for name, rows in self._findings["reconciliation"].items():
            statements = list(map(outcome.language.say, outcome.statements(rows)))
            worded[name] = rows.drop(columns=["side", "noun", "label"]).assign(statement=statements)
        return worded

    def _naming_aggregates(self, frame: pd.DataFrame) -> pd.DataFrame:
        keys = self._keys.take(frame["aggregate"])
        named = {f"aggregate_{name}": keys[name].array for name in ("level", "unit", "name", "group")}
        return pd.concat([pd.DataFrame(named), frame.drop(columns="aggregate")], axis=1)


def _plain(column: pd.Series) -> Any:
    """A column's values, with categories as text."""
    values = column.array
    if isinstance(values, pd.Categorical):
        return values.categories.astype("str").array.take(values.codes, allow_fill=True)
    return values


def _labels(frame: pd.DataFrame) -> list[str]:
    return [name for name, kind in frame.dtypes.items() if isinstance(kind, pd.CategoricalDtype)]


def _batches(bodies: Iterable[Body]) -> Iterator[list[Body]]:
    """Small bodies together, since pandas takes as long over a few rows as over thousands."""
    batch, rows = [], 0
    for body in bodies:
        batch.append(body)
        rows += len(body[1])
        if rows >= _ROWS_IN_A_PART:
            yield batch
            batch, rows = [], 0
    if batch:
        yield batch


def _as_one(batch: list[Body]) -> tuple[pd.Categorical | None, pd.DataFrame]:
    """Each row's indicator, if the table has that column, and the rows."""
    names, frames = zip(*batch, strict=True)
    rows = pd.concat(frames, ignore_index=True)
    if len(frames) > 1:
        # Labels whose categories differ come out of concat as objects.
        rows = rows.assign(**{label: rows[label].astype("category") for label in _labels(frames[0])})
    if names[0] is None:
        return None, rows
    return categorical(np.repeat(np.arange(len(names)), list(map(len, frames))), names), rows
