"""What each step shows of a study. A worker makes it, and the pages only put it into words."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from subnat_gdi.app.examination import Examination
from subnat_gdi.app.screens import downloads, files, gdi, meaning, places, plan, reading, report
from subnat_gdi.app.screens.notices import Notice, names_wanted, problems_of, warnings_of
from subnat_gdi.app.screens.where import Where

__all__ = ["STEPS", "Screen", "Where", "files", "screen_of"]

_VIEWS: dict[str, Callable[[Examination, Where], dict[str, Any]]] = {
    "files": files.view,
    "reading": reading.view,
    "places": places.view,
    "meaning": meaning.view,
    "gdi": gdi.view,
    "plan": plan.view,
    "report": report.view,
    "downloads": downloads.view,
}
STEPS = tuple(_VIEWS)


@dataclass(frozen=True)
class Screen:
    """`view` is for the step's template. `problems` stop the study, and `questions` do not."""

    where: Where
    view: dict[str, Any]
    problems: list[Notice] = field(default_factory=list)
    questions: list[Notice] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)


def screen_of(found: Examination, where: Where) -> Screen:
    told = problems_of(found, where), names_wanted(found, where), warnings_of(found, where)
    return Screen(where, _VIEWS[where.step](found, where), *told)
