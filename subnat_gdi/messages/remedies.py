"""A remedy as a user would type it: flags for the command, or lines for a study."""

from typing import Any

from subnat_gdi.messages.message import Remedy, SettingPath
from subnat_gdi.options import TO_BE_GIVEN, flags_for


def as_flags(remedy: Remedy) -> str:
    """The flags that make the changes, or nothing if one of them has no flag."""
    typed = [flags_for(path, value) for path, value in remedy.changes]
    return " ".join(typed) if all(typed) else ""


def as_study_lines(remedy: Remedy) -> list[str]:
    """Each change in TOML, after the heading that it belongs under."""
    lines, last_heading = [], ""
    for path, value in remedy.changes:
        depth = 1 if path[0] == "table" else len(path) - 1
        heading = "[[table]]" if path[0] == "table" else f"[{_dotted(path[:depth])}]"
        line = f"{_dotted(path[depth:])} = {_toml(value)}"
        lines.append(f"{heading} {line}" if depth and heading != last_heading else line)
        last_heading = heading
    return lines


def _dotted(path: SettingPath) -> str:
    import tomlkit

    return ".".join(tomlkit.key(part).as_string() for part in path)


def _toml(value: Any) -> str:
    import tomlkit

    if value is ...:
        return TO_BE_GIVEN
    holder = tomlkit.array()
    holder.append(value)
    return holder[0].as_string()
