"""The files of a study, and what each is taken for."""

from pathlib import PurePosixPath
from typing import Any

from subnat_gdi.app.controls import Control
from subnat_gdi.app.examination import Examination
from subnat_gdi.app.screens.where import Where
from subnat_gdi.drafting.changes import Settings, setting
from subnat_gdi.messages import Message
from subnat_gdi.study.boundaries import names_no_file
from subnat_gdi.study.fields import as_list


def view(found: Examination, where: Where) -> dict[str, Any]:
    return listing(found.settings)


def listing(settings: Settings) -> dict[str, Any]:
    tables, aside = settings.get("table", []), settings.get("set_aside", [])
    kinds = {table["path"]: "aside" for table in aside} | {table["path"]: "table" for table in tables}
    kinds[setting(settings, "boundaries", "path")] = "boundaries"
    kinds |= dict.fromkeys(as_list(settings.get("aliases", [])), "pairs")
    kinds |= {table.get("crosswalk"): "splits" for table in tables}
    files = []
    for path, kind in kinds.items():
        if path and not names_no_file(path):
            back = [take_back(n, table) for n, table in enumerate(aside) if table["path"] == path]
            remove = Control(Message("app.files.remove"), {"path": path}, action="remove")
            files.append((PurePosixPath(path).name, Message(f"app.files.kind.{kind}"), [*back, remove]))
    return {"files": files}


def take_back(number: int, table: Settings) -> Control:
    name = " · ".join(filter(None, [PurePosixPath(table["path"]).name, table.get("sheet")]))
    return Control(
        Message("app.files.take_back", name=name),
        {"table": number},
        action="take_back",
        then="reading?table=last",
    )
