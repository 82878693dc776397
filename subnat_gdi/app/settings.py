"""A study as plain settings, whose files all lie inside its own folder."""

from pathlib import Path

from subnat_gdi.app.store import STUDY
from subnat_gdi.drafting.changes import Settings, study_of
from subnat_gdi.errors import InputError
from subnat_gdi.export.fingerprints import files_of
from subnat_gdi.messages import Message, Words
from subnat_gdi.study import Study


def validated(settings: Settings, folder: Path) -> Study:
    """The study, if it is sound and names no file outside the folder."""
    study = study_of(settings, folder, STUDY)
    refuse_outside(study, folder)
    return study


def refuse_unsound(settings: Settings, folder: Path) -> None:
    """For settings that a control has changed, whose user has never seen a key."""
    try:
        validated(settings, folder)
    except InputError as error:
        first, *faults = error.messages
        raise InputError(*(dict.fromkeys(map(_rule_broken, faults)) or [first])) from None


def _rule_broken(fault: Words) -> Message:
    rule = fault.values.get("rule") if isinstance(fault, Message) else None
    return Message("app.not_taken", rule=rule) if rule else Message("app.cannot_use")


def refuse_outside(study: Study, folder: Path) -> None:
    for path in files_of(study):
        if not path.resolve().is_relative_to(folder.resolve()):
            raise InputError(Message("app.study_reaches_out", name=path.name))
