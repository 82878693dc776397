"""The addresses that the page uses. Each screen is a page; each action is a job, which the page follows."""

import re
import secrets
import shutil
from pathlib import Path
from typing import Any

from flask import (
    Blueprint,
    Flask,
    Response,
    abort,
    g,
    redirect,
    request,
    send_file,
    send_from_directory,
    url_for,
)

from subnat_gdi.app.actions import ACTIONS
from subnat_gdi.app.archive import zipped_study
from subnat_gdi.app.controls import filled
from subnat_gdi.app.guards import RESULT_POLICY, guard
from subnat_gdi.app.pages import render_screen
from subnat_gdi.app.screens import STEPS, Where
from subnat_gdi.app.store import INPUTS
from subnat_gdi.app.uploads import receive
from subnat_gdi.app.workspace import Workspace, Workspaces
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Message
from subnat_gdi.messages.catalogue import languages
from subnat_gdi.sources.limits import LIMITS

_BATCH = re.compile(r"[0-9a-f]{8,32}")
_SECONDS_HELD = 0.4
# Python would take these from the Windows registry, which on some machines calls a script plain text.
_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".html": "text/html",
    ".png": "image/png",
}
_DOWNLOADED = "application/octet-stream"

work = Blueprint("work", __name__)


def create_site(token: str, workspaces: Workspaces) -> Flask:
    site = Flask(__name__, static_folder=None)
    site.config["MAX_CONTENT_LENGTH"] = LIMITS["bytes of settings"]
    site.jinja_env.trim_blocks = site.jinja_env.lstrip_blocks = True
    guard(site, token)

    def language() -> str:
        return request.accept_languages.best_match(languages(), languages()[0])

    @site.get(f"/{token}/")
    def begin() -> Any:
        key, asked = workspaces.home.new_key(), request.args.get("language")
        workspaces.open(key, asked if asked and asked in languages() else language())
        return redirect(url_for("work.show", key=key, step=STEPS[0]))

    @site.get(f"/{token}/static/<name>")
    def static(name: str) -> Response:
        return send_from_directory(Path(__file__).with_name("static"), name, mimetype=_type_of(name))

    @site.delete(f"/{token}/studies/<key>")
    def delete(key: str) -> dict[str, str]:
        workspaces.delete(key)
        return {}

    @site.before_request
    def find_workspace() -> None:
        if request.blueprint and request.view_args:
            g.workspace = workspaces.open(request.view_args.pop("key"), language()) or abort(404)

    site.register_blueprint(work, url_prefix=f"/{token}/work/<key>")
    return site


def _type_of(name: str) -> str:
    return _TYPES.get(Path(name).suffix, _DOWNLOADED)


def _workspace() -> Workspace:
    return g.workspace


@work.errorhandler(InputError)
def _refuse(error: InputError) -> tuple[dict[str, str], int]:
    return {"refusal": error.in_words(_workspace().language)}, 409


@work.get(f"/<any({', '.join(STEPS)}):step>")
def show(step: str) -> str:
    return render_screen(Where(step, request.args.to_dict()), _workspace())


@work.put("/upload/<batch>")
def upload(batch: str) -> dict[str, str]:
    name, limit = request.args["name"], LIMITS["bytes"]
    request.max_content_length = limit
    if (request.content_length or 0) > limit:
        raise InputError(Message("app.too_large", name=name, megabytes=limit // 1_000_000))
    receive(request.stream, name, _incoming(batch), request.args.get("folder", ""))
    return {}


@work.delete("/upload/<batch>")
def discard(batch: str) -> dict[str, str]:
    shutil.rmtree(_incoming(batch), ignore_errors=True)
    return {}


def _incoming(batch: Any) -> Path:
    return _workspace().scratch / "incoming" / batch if _BATCH.fullmatch(str(batch)) else abort(404)


@work.post("/do/<action>")
def do(action: str) -> dict[str, str]:
    workspace, files = _workspace(), None
    if action not in (*ACTIONS, "undo", "redo"):
        abort(404)
    where, revision = Where.at(_asked("where", str)), _asked("revision", int)
    content = filled(_asked("content", dict, {}), _asked("given", list, []), workspace.language)
    if action in ("add", "example"):
        # Files that arrive together stay together, as a shapefile's parts must.
        files = workspace.folder / INPUTS / secrets.token_hex(3)
        content = (
            {"name": content.get("name"), "into": files} if action == "example" else _taken_in(content, files)
        )
    workspace.start(action, content, where, revision, files)
    return {}


def _taken_in(content: dict[str, Any], files: Path) -> dict[str, Any]:
    incoming = _incoming(content.get("batch"))
    if not incoming.is_dir():
        abort(404)
    files.parent.mkdir(parents=True, exist_ok=True)
    return {"uploaded": Path(shutil.move(incoming, files))}


def _asked(name: str, kind: type, default: Any = None) -> Any:
    value = request.json.get(name, default) if isinstance(request.json, dict) else None
    return value if isinstance(value, kind) else abort(400)


@work.get("/job")
def follow() -> dict[str, Any]:
    workspace = _workspace()
    if workspace.job and not workspace.job.finished.wait(_SECONDS_HELD):
        step = workspace.language.say(workspace.job.step)
        return {"busy": True, "step": step, "preview": workspace.job.preview is not None}
    refusal = "\n".join(map(workspace.language.say, workspace.refusal))
    return {"busy": False, "revision": workspace.history.revision, "refusal": refusal}


@work.delete("/job")
def cancel() -> dict[str, str]:
    if job := _workspace().job:
        job.cancel()
    return {}


@work.get("/made/<name>")
def made(name: str) -> Response:
    is_shown = "inline" in request.args
    kind = _type_of(name) if is_shown else _DOWNLOADED
    response = send_from_directory(_workspace().made, name, mimetype=kind, as_attachment=not is_shown)
    response.headers["Content-Security-Policy"] = RESULT_POLICY
    return response


@work.get("/study.zip")
def save() -> Response:
    workspace = _workspace()
    settings = workspace.history.settings
    if not settings.get("table"):
        abort(404)
    archive = zipped_study(workspace.folder, settings)
    return send_file(archive, "application/zip", as_attachment=True, download_name="study.zip")
