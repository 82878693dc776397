"""A workbook's tables: those that share their places are all read, and others are asked about."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from operator import attrgetter
from typing import Any

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Location, Message, Remedy
from subnat_gdi.reading.cells.sexes import Vocabulary
from subnat_gdi.reading.choose import Chooser
from subnat_gdi.reading.decision import Decision, likely
from subnat_gdi.reading.observations import POPULATION
from subnat_gdi.reading.outcome import Reading
from subnat_gdi.reading.propose.label_columns import figure_columns
from subnat_gdi.reading.propose.places import NO_PLACES
from subnat_gdi.reading.propose.region import tables_in
from subnat_gdi.reading.propose.sexes import NO_SEXES
from subnat_gdi.reading.propose.sheets import families_of, keys_of, may_list_places, name_of, title_of
from subnat_gdi.reading.recipe import SHEET, Recipe, remedy
from subnat_gdi.reading.sheet import Sheet
from subnat_gdi.sources.grid import Grid
from subnat_gdi.text.names import indicator_key, plain

_PLACES = 2
_MOST_OFFERED, _MOST_RIVALS, _TRIALS_FOR_A_TABLE, _LEAST_SHARED = 40, 12, 3, 0.8


@dataclass(eq=False)
class _Table:
    """Sheets that continue each other, the decision to read them, and the first attempt at it."""

    family: list[Sheet]
    keys: dict[str, Any]
    choice: Decision
    reading: Reading
    is_open: bool
    # Each of its sheets as a table, attempted only when it is wanted.
    apart: Iterator["_Table"]

    @cached_property
    def promise(self) -> int:
        return 0 if self.reading.placed and len(self.places) < 2 else _promise(self.reading)

    @cached_property
    def places(self) -> dict[str, set[tuple[str, ...]]]:
        """The parents under which each name is listed."""
        found = defaultdict(set)
        if placed := self.reading.placed:
            is_unit = placed.arrangement.is_unit
            names = self.reading.view.listing.names.shown[is_unit]
            for name, path in zip(names, placed.arrangement.paths[is_unit], strict=True):
                found[plain(name)].add(tuple(map(plain, path[:-1])))
        return dict(found)

    @cached_property
    def size(self) -> int:
        """How many places it has or, if it does not read yet, how many labels stand for them."""
        if self.reading.placed:
            return len(self.places)
        sheet = self.family[0]
        return len(sheet.factors(unit)[1]) if (unit := self.reading.recipe.unit) in sheet.columns else 0

    @cached_property
    def indicators(self) -> set[str]:
        placed = self.reading.placed
        return set(map(indicator_key, placed.observations.wordings)) - {POPULATION} if placed else set()


def read_workbook(chooser: Chooser, stated: Recipe) -> list[Reading]:
    """A reading of each table that is taken from a file, or one that asks which to take."""
    grids, compared = chooser.steps_for(stated).grids, chooser.study.compare
    if len(grids) == 1 and not _has_several_tables(grids[0], stated):
        return [chooser.choose(stated)]
    given = (stated.female, stated.male) if stated.female or not compared else ([compared[0]], [compared[1]])
    families, copies = families_of(grids, stated, Vocabulary(*map(tuple, given)))
    if not families:
        return [chooser.choose(stated)]
    at, stated = Location(grids[0].label), _without_sheet(stated)
    worth_trying = list(filter(may_list_places, families)) if len(families) > _MOST_RIVALS else []
    tables = _attempted(worth_trying or families, chooser, stated, at)
    best = max(table.promise for table in tables)
    promising = [table for table in tables if table.promise == best]
    placed = [table for table in promising if table.reading.placed]
    sharing = [[one for one in placed if _go_together(table, one)] for table in placed]
    most = max(sharing, key=len, default=promising[:1])
    # Where nothing shows that a table's rows are places, any other may be the one that is wanted.
    rivals = len(families if best < _PLACES else promising)
    is_outdone = max(table.size for table in promising) * _LEAST_SHARED > max(table.size for table in most)
    if (
        best
        and (len(most) <= rivals / 2 or is_outdone)
        and (ways := _ways_to_choose(promising, chooser, stated))
    ):
        titles = list(dict.fromkeys(map(_title, [*(table.family for table in promising), *families])))
        question = Message("reading.which_table", at=at, titles=titles, remedies=ways)
        return [Reading(promising[0].reading.view, [], questions=[question])]
    # Groups of different kinds cannot be set side by side.
    groups = Counter(own for table in most if (own := _groups(table.reading))).most_common(1)
    read = [table for table in most if _groups(table.reading) in ((), *dict(groups))]
    readings = [_completed(table, read, chooser, stated) for table in read]
    told = readings[0].decisions
    if copies:
        told.append(Decision({}, "proved", Message("reading.copies", at=at, names=copies)))
    taken = [sheet for table in read for sheet in table.family]
    if unread := [sheet for family in families for sheet in family if sheet not in taken]:
        ways = [_choosing(x.family, x.keys) for x in tables if x.reading.placed and x not in read]
        evidence = _others_are_unread(taken, unread, ways[:_MOST_RIVALS], at)
        told.append(Decision({}, "likely", evidence, warns=len(promising) > len(read)))
    return readings


def _without_sheet(stated: Recipe) -> Recipe:
    """Each table's own keys name its sheet."""
    said = stated.model_fields_set - {"sheet"}
    return Recipe.model_construct(said, **{key: getattr(stated, key) for key in said})


def _others_are_unread(read: list[Sheet], unread: list[Sheet], ways: list[Remedy], at: Location) -> Message:
    """Tables go by their sheets' names, unless some share a sheet."""
    names = [list(map(name_of, some)) for some in (read, unread)]
    if len({*names[0], *names[1]}) == len(read) + len(unread):
        return Message("layout.other_sheets", at=at, read=names[0], others=names[1], remedies=ways)
    titles = [[_title([sheet]) for sheet in some] for some in (read, unread)]
    return Message("reading.other_tables", at=at, read=titles[0], others=titles[1], remedies=ways)


def _has_several_tables(grid: Grid, stated: Recipe) -> bool:
    try:
        return len(tables_in(grid, stated)) > 1
    except InputError:
        return False


def _attempted(families: list[list[Sheet]], chooser: Chooser, stated: Recipe, at: Location) -> list[_Table]:
    """Like sheets are taken apart if each lists places, and stacking them loses sight of that."""
    keys = {sheet: keys_of(sheet, stated) for family in families for sheet in family}

    def keys_for(family: list[Sheet]) -> dict[str, Any]:
        return {"sheets": list(map(name_of, family))} if family[1:] else keys[family[0]]

    def attempt(family: list[Sheet]) -> _Table:
        others = [*([x] for x in family if family[1:]), *(own for own in families if family[0] not in own)]
        rivals = (_choosing(own, keys_for(own)) for own in others[:_MOST_RIVALS])
        names = list(map(name_of, family))
        evidence = Message("layout.sheets", at=at, names=names)
        if not family[1:]:
            evidence = Message("layout.sheet", at=at, name=names[0])
        choice = likely(evidence if names[0] else None, *rivals, **keys_for(family))
        apart = (attempt([sheet]) for sheet in family if family[1:])
        return _Table(family, keys_for(family), choice, *chooser.attempt(stated, choice), apart)

    tables: list[_Table] = []
    for whole in map(attempt, families):
        is_doubtful = whole.promise < _PLACES or (whole.reading.recipe.unit or "").startswith(SHEET)
        first = attempt(whole.family[:1]) if whole.family[1:] and is_doubtful else None
        tables += whole.apart if first and first.reading.placed and first.promise == _PLACES else [whole]
    return tables


def _ways_to_choose(tables: list[_Table], chooser: Chooser, stated: Recipe) -> list[Remedy]:
    """The tables that read, at once or after a question of their own. Rates and long lists come first."""
    ways = []
    alone = [one for table in tables if not table.reading.placed for one in islice(table.apart, _MOST_RIVALS)]
    for table in sorted([*tables, *filter(attrgetter("promise"), alone)], key=_order_of_interest)[
        :_MOST_OFFERED
    ]:
        own = replace(chooser, trials_left=_TRIALS_FOR_A_TABLE)
        reading = own.complete(table.reading, table.is_open, stated, first=table.choice)
        if reading.placed or InputError(*reading.questions).answers:
            ways.append(chooser.offering(_choosing(table.family, table.keys), reading))
    return ways


def _order_of_interest(table: _Table) -> tuple[bool, int]:
    sheet = table.family[0]
    has_decimals = any((sheet.numbers(name).value % 1 > 0).any() for name in figure_columns(sheet)[:6])
    return not has_decimals, -len(table.places or sheet.cells) // 10


def _completed(table: _Table, read: list[_Table], chooser: Chooser, stated: Recipe) -> Reading:
    """Tables whose headings are the same are told apart by their titles."""

    if any(table.indicators & other.indicators for other in read if other is not table):
        titled = replace(table.choice, changes={**table.choice.changes, "in_indicator": _title(table.family)})
        return chooser.choose(stated, first=titled)
    return chooser.complete(table.reading, table.is_open, stated, first=table.choice)


def _title(family: list[Sheet]) -> str:
    return title_of(family[0]) or name_of(family[0]) or ", ".join(figure_columns(family[0])[:2])


def _choosing(family: list[Sheet], keys: dict[str, Any]) -> Remedy:
    label = Message("reading.read_table", title=_title(family), names=list(map(name_of, family)))
    if not name_of(family[0]):
        label = Message("reading.read_table_at", title=_title(family), row=keys["first_row"])
    return remedy(label, **keys)


def _promise(reading: Reading) -> int:
    """0 for a table with no places or no sexes, 1 if nothing shows that its rows are places, and else 2."""
    said = [*reading.questions, *(decision.evidence for decision in reading.decisions)]
    codes = {message.code for message in said if isinstance(message, Message)}
    if reading.decisions and reading.decisions[-1].standing == "open":
        return 1 if NO_PLACES in codes else 2
    if codes & {NO_PLACES, NO_SEXES} or not reading.recipe.unit:
        return 0
    return 1 if "layout.presumably_places" in codes else 2


def _groups(reading: Reading) -> tuple[str, ...]:
    return tuple(reading.placed.observations.groups) if reading.placed else ()


def _go_together(one: _Table, other: _Table) -> bool:
    """Whether they are of the same places, and their headings, titles or sheets tell their figures apart."""
    parts = [table.family[0].parts[0] for table in (one, other)]
    is_untitled = parts[0].grid is parts[1].grid and not all(part.titles for part in parts)
    is_indistinct = is_untitled or _title(one.family) == _title(other.family)
    if one is not other and one.indicators & other.indicators and is_indistinct:
        return False
    shared = one.places.keys() & other.places.keys()
    is_enough = len(shared) >= _LEAST_SHARED * max(len(one.places), len(other.places))
    return is_enough and all(one.places[name] == other.places[name] for name in shared)
