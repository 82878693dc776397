"""Reading, step by step. Each step is a function of the one before and of the recipe."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from subnat_gdi.reading.read.across import Labelled, label_columns
from subnat_gdi.reading.read.listing import Listing, list_entries
from subnat_gdi.reading.read.placing import Placed, PlacePaths, arrange, place_entries
from subnat_gdi.reading.read.region import cut_region
from subnat_gdi.reading.read.rows import label_rows, select_rows
from subnat_gdi.reading.recipe import Recipe
from subnat_gdi.reading.sheet import Sheet
from subnat_gdi.sources.grid import Grid

_Result = TypeVar("_Result")
_RESULTS_KEPT = 3


class _Watched:
    """A recipe that notes which of its keys are looked at."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe, self.seen = recipe, dict[str, Any]()

    def __getattr__(self, key: str) -> Any:
        return self.seen.setdefault(key, getattr(self.recipe, key))


class Steps:
    """Reads a file's grids by any recipe. A step is not done again unless a key that it used has changed."""

    def __init__(self, grids: list[Grid], every_sheet: Callable[[], list[Grid]] | None = None) -> None:
        """`every_sheet` opens the whole file, where `grids` is only the sheet that a study names."""
        self.grids, self.every_sheet = grids, every_sheet or (lambda: grids)
        self._done: dict[Any, list[tuple[Any, dict[str, Any], Any]]] = {}

    def region(self, recipe: Recipe) -> Sheet:
        return self._once(cut_region, self.grids, recipe)

    def labelled_rows(self, recipe: Recipe) -> Sheet:
        return self._once(label_rows, self.region(recipe), recipe)

    def rows(self, recipe: Recipe) -> Sheet:
        return self._once(select_rows, self.labelled_rows(recipe), recipe)

    def table(self, recipe: Recipe) -> Labelled:
        return self._once(label_columns, self.rows(recipe), recipe)

    def listing(self, recipe: Recipe) -> Listing:
        return self._once(list_entries, self.table(recipe), recipe)

    def arrangement(self, recipe: Recipe) -> PlacePaths:
        return self._once(arrange, self.listing(recipe), recipe)

    def placed(self, recipe: Recipe) -> Placed:
        return self._once(place_entries, self.arrangement(recipe), recipe)

    def _once(self, step: Callable[[Any, Recipe], _Result], given: Any, recipe: Recipe) -> _Result:
        done = self._done.setdefault(step, [])
        for earlier, seen, result in done:
            if earlier is given and all(getattr(recipe, key) == value for key, value in seen.items()):
                return result
        watched = _Watched(recipe)
        result = step(given, cast(Recipe, watched))
        done[:] = [(given, watched.seen, result), *done[: _RESULTS_KEPT - 1]]
        return result
