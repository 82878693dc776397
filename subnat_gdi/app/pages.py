"""Puts a step into words, in the study's language."""

from typing import get_args

from babel import Locale
from flask import render_template

from subnat_gdi.app import changes
from subnat_gdi.app.sheet_view import COLUMNS_SHOWN, ROWS_SHOWN
from subnat_gdi.app.workspace import Workspace
from subnat_gdi.messages import Message
from subnat_gdi.messages.catalogue import languages
from subnat_gdi.sources.bundle import EXAMPLES
from subnat_gdi.sources.limits import LIMITS
from subnat_gdi.study.plan import Rule

STEPS = ("files", "reading", "places", "measures", "report")


def render_step(step: str, workspace: Workspace) -> str:
    # Read first, so that a page never claims a later revision than it shows.
    is_busy, revision = workspace.is_busy, workspace.revision
    state = workspace.preview or workspace.state
    language = state.language
    return render_template(
        f"{step if state.has_tables else STEPS[0]}.html",
        step=step if state.has_tables else STEPS[0],
        steps=STEPS,
        state=state,
        workspace=workspace,
        is_busy=is_busy,
        revision=revision,
        language=language,
        languages=[(code, Locale.parse(code).display_name) for code in languages()],
        t=language.phrase,
        say=language.say,
        is_message=lambda words: isinstance(words, Message),
        changes=changes,
        examples=EXAMPLES,
        budget_rules=get_args(Rule),
        limit=LIMITS["bytes"],
        rows_shown=ROWS_SHOWN,
        columns_shown=COLUMNS_SHOWN,
    )
