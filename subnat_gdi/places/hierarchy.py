"""One tree of places from the keys of all tables."""

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.errors import InputError, quoted
from subnat_gdi.layouts.reader import Entries
from subnat_gdi.messages import Notes
from subnat_gdi.panel.model import NATIONAL
from subnat_gdi.study import Study
from subnat_gdi.text.choices import choose
from subnat_gdi.text.names import fold, natural_order, plain

UNNAMED_NATION = "All areas"


def level_names(tables: list[Entries], study: Study) -> list[str]:
    """The levels below the nation, named after the first table that has them all."""
    columns = max(tables, key=lambda entries: len(entries.levels)).levels
    if study.levels and len(study.levels) != len(columns):
        raise InputError(f"levels names {len(study.levels)} levels, but the tables have {quoted(columns)}.")
    names = study.levels or [f"{name} level" if name == NATIONAL else name for name in columns]
    if len({NATIONAL, *names}) <= len(names):
        raise InputError(f"The levels {quoted(names)} need different names, other than {NATIONAL}.")
    return names


def build_places(tables: list[Entries], study: Study, notes: Notes) -> tuple[pd.DataFrame, list[Array]]:
    """The places, in an order that ignores the order of rows, and the place of each table's entries."""
    levels = level_names(tables, study)
    deepest = max(tables, key=lambda entries: len(entries.levels))
    paths = pd.concat(
        [
            _full_paths(entries, deepest, levels, settings.level, notes).assign(
                name=entries.keys["name"], year=entries.keys["year"], table=number
            )
            for number, (entries, settings) in enumerate(zip(tables, study.table, strict=True))
        ],
        ignore_index=True,
    )
    depth = (paths[list(range(len(levels)))] != "").sum(axis=1).to_numpy()
    label = next((name for name in paths["name"][depth == 0] if name), "")
    nation = {"unit": label or NATIONAL, "name": study.country or label or UNNAMED_NATION, "parent": -1}
    tiers, place = [pd.DataFrame([nation]).assign(depth=0)], np.zeros(len(paths), dtype=np.int64)
    for level in range(len(levels)):
        inside = depth > level
        rows = pd.DataFrame(
            {"parent": place, "unit": paths[level], "table": paths["table"], "year": paths["year"]}
        )
        rows = rows.assign(name=paths["name"].where(depth == level + 1, ""))[inside]
        number = _identify(rows, notes)
        place[inside] = number + sum(map(len, tiers))
        tier = pd.DataFrame({"parent": rows["parent"].groupby(number).first(), "depth": level + 1})
        tier["unit"] = _usual_spelling(rows, "unit", number)
        tier["name"] = _usual_spelling(rows, "name", number).reindex(tier.index).fillna(tier["unit"])
        tiers.append(tier)
    places = pd.concat(tiers, ignore_index=True)
    per_table = [place[paths["table"] == number] for number in range(len(tables))]
    _report_strangers(tables, per_table, places, notes)
    return places, per_table


def _identify(rows: pd.DataFrame, notes: Notes) -> Array:
    """A number for each place. Spellings that differ are one place, unless one table lists both at once."""
    codes, spellings = pd.factorize(rows["unit"])
    spellings = spellings.tolist()
    loose = pd.factorize(np.array([plain(text) for text in spellings], dtype=object))[0]
    form = loose
    if loose.max(initial=-1) + 1 < len(spellings):
        strict = pd.factorize(np.array([fold(text) for text in spellings], dtype=object))[0]
        seen = rows.assign(loose=loose[codes], strict=strict[codes])
        clash = seen.groupby(["table", "year", "parent", "loose"])["strict"].transform("nunique") > 1
        if clash.any():
            notes.warn(
                f"{quoted(sorted(rows['unit'][clash].unique()))} look alike but are kept as "
                "different places. "
                "If they are one, spell them alike or use rename."
            )
        form = np.where(np.isin(loose, seen["loose"][clash]), len(spellings) + strict, loose)
    order = sorted(range(len(spellings)), key=lambda i: natural_order(spellings[i]))
    rank = np.empty(len(order), dtype=np.int64)
    rank[order] = pd.factorize(form[order])[0]
    return np.unique(rows["parent"].to_numpy() * (len(order) + 1) + rank[codes], return_inverse=True)[1]


def _usual_spelling(rows: pd.DataFrame, column: str, number: Array) -> pd.Series:
    """The first table's commonest spelling of each place."""
    seen = pd.DataFrame({"place": number, "table": rows["table"], "text": rows[column]})[rows[column] != ""]
    if not seen["place"].is_unique:
        seen = seen.value_counts().reset_index()
        seen = seen.sort_values(["table", "count", "text"], ascending=[True, False, False])
    return seen.drop_duplicates("place").set_index("place")["text"]


def _full_paths(
    entries: Entries, deepest: Entries, levels: list[str], level: str | None, notes: Notes
) -> pd.DataFrame:
    """A table that names fewer levels than another borrows its units' ancestors from that one."""
    own = list(range(len(entries.levels)))
    if len(own) == len(levels):
        return entries.keys[own]
    known = deepest.keys[list(range(len(levels)))].drop_duplicates()
    forms, keys = known.map(plain), entries.keys[own].map(plain)

    def overlap(depth: int) -> float:
        mine, theirs = set(keys[own[-1]]) - {""}, set(forms[depth]) - {""}
        return len(mine & theirs) / len(mine | theirs) + (
            fold(entries.levels[-1]) == fold(deepest.levels[depth])
        )

    last = (
        levels.index(choose(level, levels, "level"))
        if level
        else max(range(own[-1], len(levels)), key=overlap)
    )
    offset = last - own[-1]
    if offset < 0:
        raise InputError(f'{entries.label} has too many parents to be a table of level "{level}".')
    notes.remark(f'{entries.label}: its units are taken to be of level "{levels[last]}". If not, set level.')
    paths = (
        entries.keys[own]
        .rename(columns=lambda column: column + offset)
        .reindex(columns=known.columns, fill_value="")
    )
    if offset:
        above = list(range(offset))
        lookup = known.assign(form=forms[offset])[
            ~forms[[*above, offset]].duplicated() & (forms[offset] != "")
        ]
        named = keys[0] != ""
        unclear = named & (keys[0].map(lookup["form"].value_counts()) != 1)
        if unclear.any():
            raise InputError(
                f"{entries.label}: "
                f"{quoted(entries.keys[0][unclear].unique())} is in no parent of {deepest.label}, "
                "or in several. Give this table its parents, or use rename or drop."
            )
        paths.loc[named, above] = lookup.set_index("form").loc[keys[0][named], above].to_numpy()
    return paths.astype("str")


def _report_strangers(
    tables: list[Entries], per_table: list[Array], places: pd.DataFrame, notes: Notes
) -> None:
    if len(tables) == 1:
        return
    known = np.unique(per_table[0])
    for _ in tables[0].levels:
        known = np.union1d(known, places["parent"].to_numpy()[known].clip(0))
    for entries, own in zip(tables[1:], per_table[1:], strict=True):
        if len(strangers := np.setdiff1d(own, known)):
            notes.warn(
                f"{entries.label}: {quoted(places['name'].take(strangers))} is not in {tables[0].label}. "
                "If it is there under another name, use rename."
            )
