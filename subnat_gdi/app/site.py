"""The addresses that the page uses. Each step is a page; each action starts a job, which the page follows."""

import re
import secrets
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from flask import Blueprint, Flask, Response, abort, g, redirect, request, send_file, url_for

from subnat_gdi.app import changes, tasks
from subnat_gdi.app.archive import zipped_study
from subnat_gdi.app.guards import RESULT_POLICY, guard
from subnat_gdi.app.pages import STEPS, render_step
from subnat_gdi.app.uploads import receive
from subnat_gdi.app.workspace import Workspace, Workspaces
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.messages.catalogue import languages
from subnat_gdi.sources.limits import LIMITS

_BATCH = re.compile(r"[0-9a-f]{8,32}")
_SECONDS_HELD = 0.2

work = Blueprint("work", __name__)


def create_site(token: str, workspaces: Workspaces) -> Flask:
    site = Flask(__name__, static_url_path=f"/{token}/static")
    site.config["MAX_CONTENT_LENGTH"] = LIMITS["bytes of settings"]
    site.jinja_env.trim_blocks = site.jinja_env.lstrip_blocks = True
    site.jinja_env.add_extension("jinja2.ext.do")
    guard(site, token)

    @site.get(f"/{token}/")
    def begin() -> Any:
        language = request.accept_languages.best_match(languages(), languages()[0])
        return redirect(url_for("work.show", key=workspaces.create(language), step=STEPS[0]))

    @site.before_request
    def find_workspace() -> None:
        if request.blueprint and request.view_args:
            g.key = request.view_args.pop("key")
            g.workspace = workspaces.get(g.key) or abort(404)

    site.register_blueprint(work, url_prefix=f"/{token}/work/<key>")
    return site


def _workspace() -> Workspace:
    return g.workspace


@work.errorhandler(InputError)
def _refuse(error: InputError) -> tuple[dict[str, str], int]:
    return {"refusal": error.in_words(_workspace().state.language)}, 409


@work.get(f"/<any({', '.join(STEPS)}):step>")
def show(step: str) -> str:
    return render_step(step, _workspace())


@work.put("/upload/<batch>")
def upload(batch: str) -> dict[str, str]:
    name, limit = request.args["name"], LIMITS["bytes"]
    request.max_content_length = limit
    if (request.content_length or 0) > limit:
        raise InputError(Message("app.too_large", name=name, megabytes=limit // 1_000_000))
    receive(request.stream, name, _incoming(batch))
    return {}


@work.delete("/upload/<batch>")
def discard(batch: str) -> dict[str, str]:
    shutil.rmtree(_incoming(batch), ignore_errors=True)
    return {}


def _incoming(batch: str) -> Path:
    return _workspace().folder / "incoming" / batch if _BATCH.fullmatch(batch) else abort(404)


def _new_inputs_folder() -> Path:
    """Files that arrive together stay together, as a shapefile's parts must."""
    inputs = _workspace().folder / "inputs"
    inputs.mkdir(parents=True, exist_ok=True)
    return inputs / secrets.token_hex(3)


@work.post("/add")
def add() -> dict[str, str]:
    folder = _new_inputs_folder()
    if example := _asked("example", str, ""):
        return _start(tasks.open_example, folder, name=example, into=folder)
    incoming = _incoming(_asked("batch", str))
    if not incoming.is_dir():
        abort(404)
    return _start(tasks.add_files, folder, uploaded=incoming.rename(folder))


@work.post("/edit")
def edit() -> dict[str, str]:
    try:
        edits = [
            (int(one["table"]), changes.from_json(one["changes"], one.get("given")))
            for one in _asked("edits", list)
        ]
    except (TypeError, ValueError, KeyError):
        abort(400)
    return _start(tasks.edit, edits=edits, may_download=_asked("download", bool, False))


@work.post("/remove")
def remove() -> dict[str, str]:
    return _start(tasks.remove_file, path=_asked("path", str))


@work.post("/look")
def look() -> dict[str, str]:
    return _start(
        tasks.look, table=_asked("table", int), row=_asked("row", int), column=_asked("column", int)
    )


@work.post("/pair")
def pair() -> dict[str, str]:
    return _start(tasks.pair_places, place=_asked("place", int), polygon=_asked("polygon", int))


@work.post("/accept")
def accept() -> dict[str, str]:
    return _start(tasks.accept, suggestions=_asked("suggestions", list))


@work.post("/splits")
def confirm_splits() -> dict[str, str]:
    return _start(tasks.confirm_splits, links=_asked("links", list))


@work.post("/publish")
def publish() -> dict[str, str]:
    return _start(tasks.publish)


@work.post("/undo")
def undo() -> dict[str, str]:
    _workspace().undo(_asked("revision", int))
    return {}


def _asked(name: str, kind: type, default: Any = None) -> Any:
    value = request.json.get(name, default) if isinstance(request.json, dict) else None
    return value if isinstance(value, kind) else abort(400)


def _start(task: Callable[..., Any], new_files: Path | None = None, /, **arguments: Any) -> dict[str, str]:
    workspace = _workspace()
    bound = partial(task, workspace.folder, workspace.state, **arguments)
    workspace.start(bound, _asked("revision", int), new_files)
    return {}


@work.get("/job")
def follow() -> dict[str, Any]:
    workspace = _workspace()
    if workspace.job and not workspace.job.finished.wait(_SECONDS_HELD):
        step = workspace.state.language.say(workspace.job.step)
        return {"busy": True, "step": step, "preview": workspace.preview is not None}
    return {"busy": False, "revision": workspace.revision}


@work.delete("/job")
def cancel() -> dict[str, str]:
    if job := _workspace().job:
        job.cancel()
    return {}


@work.get("/results/<name>")
def result(name: str) -> Response:
    workspace = _workspace()
    if name not in workspace.state.results:
        abort(404)
    response = send_file(workspace.folder / tasks.RESULTS / name, as_attachment="inline" not in request.args)
    response.headers["Content-Security-Policy"] = RESULT_POLICY
    return response


@work.get("/study.zip")
def save() -> Response:
    workspace, state = _workspace(), _workspace().state
    if not state.has_tables:
        abort(404)
    response = send_file(
        zipped_study(workspace.folder, state.settings), as_attachment=True, download_name="study.zip"
    )
    workspace.saved = state
    return response
