"""The command that drafts a study, and asks what it cannot tell."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from subnat_gdi.cli import flags
from subnat_gdi.cli.terminal import narrated, say, terminal
from subnat_gdi.errors import InputError
from subnat_gdi.messages import Language, Message, Remedy
from subnat_gdi.options import quoted

EXAMPLES = "Example: subnat-gdi init census.xlsx survey.csv districts.geojson"


def init(
    files: Annotated[
        list[Path],
        typer.Argument(help="Tables by sex, and any boundary file, in any order.", show_default=False),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The study file to write.")] = Path("study.toml"),
    sheet: flags.SheetName = None,
    encoding: flags.Encoding = None,
    decimal: flags.Decimal = None,
    language: flags.Language = None,
) -> None:
    """Look at the files and write a commented study for them."""
    if out.exists():
        raise InputError(Message("init.exists", file=str(out)))
    if out.suffix.lower() != ".toml":
        raise InputError(Message("init.not_toml", file=str(out)))
    from subnat_gdi.analysis import run_study
    from subnat_gdi.drafting.draft import draft_files
    from subnat_gdi.drafting.writing import as_toml
    from subnat_gdi.export.replacing import replacing
    from subnat_gdi.export.writer import suggested_aliases
    from subnat_gdi.study.language import known_language
    from subnat_gdi.study_file import build_study

    if language:
        terminal.language = Language(known_language(language))
    options = {"sheet": sheet, "encoding": encoding, "decimal": decimal}
    draft = draft_files(files, out.parent, options, ask if sys.stdin.isatty() else None)
    if language:
        draft.settings["language"] = terminal.language.code
    text = as_toml(draft, terminal.language)
    with replacing(out) as unfinished:
        unfinished.write_text(text, encoding="utf-8")
    with narrated() as notes:
        try:
            if draft.questions:
                raise InputError(*draft.questions)
            outcome = run_study(build_study(out, {}), notes)
        except InputError as error:
            raise InputError(Message("init.needs_edit", file=str(out)), *error.messages) from error
    say(text)
    _offer_aliases(suggested_aliases(outcome), out.with_name("suggested_aliases.csv"))
    say(Message("init.wrote", file=str(out), argument=quoted(str(out))))


def _offer_aliases(aliases: Any, path: Path) -> None:
    from subnat_gdi.export.csv_files import replace_csv

    if len(aliases) and not path.exists():
        replace_csv(aliases, path)
        say(Message("command.check_aliases", file=str(path), argument=quoted(str(path))))


def ask(question: Message) -> tuple[Remedy, Any] | None:
    """Put a question with its answers numbered. An empty reply leaves it open."""
    bare = Message(question.code, at=question.at, **question.values)
    choices = {str(number): remedy for number, remedy in enumerate(question.remedies, 1)}
    say(bare, *(Message("init.choice", number=key, label=one.label) for key, one in choices.items()))
    while reply := _reply(Message("init.which", count=len(choices))):
        if reply in choices:
            remedy = choices[reply]
            open_keys = [path[-1] for path, value in remedy.changes if value is ...]
            given = _reply(Message("init.value", key=open_keys[0])) if open_keys else None
            return None if given == "" else (remedy, given)
    return None


def _reply(prompt: Message) -> str:
    try:
        return input(f"{terminal.language.say(prompt)} ").strip()
    except EOFError:
        return ""
