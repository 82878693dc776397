"""What `analyse` returns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from subnat_gdi.errors import InputError
from subnat_gdi.export.result_tables import Tables
from subnat_gdi.messages import Message
from subnat_gdi.outcome import Outcome
from subnat_gdi.report.editor import story_of
from subnat_gdi.report.summary import summary
from subnat_gdi.text.choices import choose

if TYPE_CHECKING:
    import folium
    import geopandas as gpd
    from matplotlib.figure import Figure


class Results:
    """The tables, maps and findings of one study. Get one from `analyse`."""

    def __init__(self, outcome: Outcome, inputs: dict[Path, str]) -> None:
        self._outcome, self._inputs, self._tables = outcome, inputs, Tables(outcome)

    def __repr__(self) -> str:
        """The summary, then the run's warnings."""
        say = self._outcome.language.say
        warnings = [say(Message("command.warning", text=warning)) for warning in self._outcome.notes.warnings]
        return "\n\n".join([self.summary(), *warnings])

    @property
    def tables(self) -> list[str]:
        """The names that `table` takes for this study."""
        return self._tables.names

    def table(self, name: str) -> pd.DataFrame:
        """The table that a run writes as `name`.csv."""
        return self._tables.whole(choose(name, self.tables, Message("what.table")))

    @property
    def gpi(self) -> pd.DataFrame:
        return self.table("gpi")

    @property
    def gdi(self) -> pd.DataFrame:
        return self.table("gdi")

    @property
    def audit(self) -> pd.DataFrame:
        return self.table("audit")

    @property
    def flags(self) -> pd.DataFrame:
        """The rows of the audit that raise a flag."""
        audit = self.audit
        return audit[audit["flag"].astype(bool)].reset_index(drop=True)

    @property
    def unjoined(self) -> pd.DataFrame:
        """The rows of the join for units that got no polygon."""
        join = self._outcome.join
        return (
            join.account_in(self._outcome.language).loc[join.unjoined_units.index] if join else pd.DataFrame()
        )

    @property
    def warnings(self) -> list[str]:
        return [self._outcome.language.say(warning) for warning in self._outcome.notes.warnings]

    def summary(self) -> str:
        return summary(self._outcome)

    def geodata(self) -> gpd.GeoDataFrame:
        """The joined polygons, with a row for each place, year and group."""
        from subnat_gdi.export.gis import geodata

        return geodata(self._mapped())

    def map(
        self,
        indicator: str | None = None,
        *,
        year: str | int | None = None,
        group: str | None = None,
        level: str | None = None,
        view: str | None = None,
    ) -> folium.Map:
        """An interactive map that opens on this view. It shows in a notebook, and takes more layers."""
        from subnat_gdi.report.page.payload import opening_state
        from subnat_gdi.report.page.web_map import web_map
        from subnat_gdi.report.scales import scales_for

        outcome, name = self._mapped(), self._names(indicator)[0]
        start, panel = opening_state(outcome, name), outcome.panel
        choices = {
            "year": panel.years,
            "group": panel.groups,
            "level": panel.levels,
            "view": list(scales_for(outcome, name)),
        }
        for key, wanted in {"year": year, "group": group, "level": level, "view": view}.items():
            if wanted is not None:
                start[key] = choose(str(wanted), choices[key], Message(f"what.{key}"))
        return web_map(outcome, start)

    def figure(
        self,
        indicator: str | Sequence[str] | None = None,
        *,
        year: str | int | Sequence[str | int] | None = None,
        group: str | None = None,
        level: str | None = None,
        view: str | Sequence[str] | None = None,
    ) -> Figure:
        """A print-ready map or chart, by default of the run's subject. It shows in a notebook.

        Parameters
        ----------
        indicator, year
            Several give small multiples.
        view
            A view of the map, such as "gap", or several, such as ["female", "male"]. "plan" maps who is
            funded. "ranks", "sides" and "trend" are charts, which need no boundaries.
        """
        from subnat_gdi.report.figures import charts, maps
        from subnat_gdi.report.figures.canvas import Canvas
        from subnat_gdi.report.figures.topic import CHARTS
        from subnat_gdi.report.scales.plan import PLAN

        names, years, views = self._names(indicator), _one_or_more(year), _one_or_more(view)
        if len(names) == len(years) == len(views) == 1 and (kind := str(views[0]).casefold()) in CHARTS:
            return charts.chart(self._outcome, names[0], kind, year=years[0], group=group, level=level)
        outcome = self._mapped()
        canvas = Canvas(outcome, outcome.evidence.within, with_zooms=views != [PLAN])
        if canvas.is_empty:
            raise InputError(Message("api.map_needs_boundaries"))
        return maps.figure(outcome, canvas, names, years, views, group=group, level=level)

    def brief(self, place: str) -> str:
        """A one-page brief on a state or other place, as HTML."""
        from subnat_gdi.report.brief import brief, find_places

        return brief(self._outcome, find_places(self._outcome, place)[0])

    def save(self, folder: str | PathLike[str]) -> list[Path]:
        """Write what `subnat-gdi run` writes, and return the files."""
        from subnat_gdi.export.writer import write_results

        return write_results(self._outcome, Path(folder), self._inputs)

    def _names(self, wanted: str | Sequence[str] | None) -> list[str]:
        names = [*self._outcome.comparisons, *self._outcome.indices]
        if not wanted:
            return [story_of(self._outcome).subject.name]
        return [
            choose(name, names, Message("what.indicator"))
            for name in ([wanted] if isinstance(wanted, str) else wanted)
        ]

    def _mapped(self) -> Outcome:
        if not self._outcome.join or self._outcome.join.shapes.empty:
            raise InputError(Message("api.map_needs_boundaries"))
        return self._outcome


def _one_or_more(wanted: str | int | Sequence[str | int] | None) -> list[str | None]:
    several = wanted if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
    return [None if one is None else str(one) for one in several] or [None]
