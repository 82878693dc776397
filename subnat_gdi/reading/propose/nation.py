"""Which row, if any, is the whole that the others are parts of."""

from collections.abc import Iterator

import numpy as np

from subnat_gdi.arrays import Array
from subnat_gdi.messages import Message
from subnat_gdi.places import gazetteer
from subnat_gdi.places.gazetteer import COUNTRY
from subnat_gdi.reading.cells.labels import is_total
from subnat_gdi.reading.decision import Decision, Standing, likely, proved
from subnat_gdi.reading.propose.view import TableView
from subnat_gdi.reading.recipe import remedy
from subnat_gdi.reading.verify.kinds import BRITISH_CODE
from subnat_gdi.reading.verify.roll import AMONG_THREE, Roll
from subnat_gdi.reading.verify.sums import NEAR
from subnat_gdi.text.vocabulary import without

_MOST_NAMESAKES, _FEWEST_PARTS = 3, 3
_THE_WORLD = frozenset(
    {"world", "global", "mundo", "monde", "mondo", "welt", "dunia", "мир", "विश्व", "العالم"}
)


def propose_nation_among_totals(view: TableView) -> Iterator[Decision]:
    """Where one column lists several totals, one is the nation's. The rest are of parts of it."""
    recipe, names, roll = view.recipe, view.listing.names, view.roll
    totals = np.flatnonzero((view.arrangement.typed_paths[:, 0] == "") & ~view.arrangement.left_out).tolist()
    totals = [row for row in totals if names.labels[row]]
    if len(names.levels) > 1 or not totals or not view.is_open("national"):
        return
    if recipe.sections:
        # The nation closes the list, unless that row is only the last section's use of their common word.
        last, paths = totals[-1], view.arrangement.paths
        is_second = any((paths[row] == paths[last]).all() for row in totals[:-1])
        is_alone = len(totals) == 1 or names.labels[last] not in names.labels[totals[:-1]]
        if last == len(names) - 1 and (is_second or (is_alone and is_total(names.shown[last]))):
            yield proved(None, national=names.naming([last], first_use=True)[0])
    elif len(totals) > 1 and roll.are_listed_together(totals):
        whole = max(totals, key=lambda row: _rank(roll, row))
        if is_total(names.shown[whole]) or _is_total_of_a_country(names.shown[whole]) or roll.has_sizes:
            yield proved(None, national=names.naming([whole], first_use=True)[0])


def _rank(roll: Roll, row: int) -> tuple[float, ...]:
    size = np.nan_to_num(roll.counts[row, 0]) if roll.has_sizes else 0
    name = roll.names[row]
    return size, _is_total_of_a_country(name), is_total(name), row == 0 and roll.names[-1] != name, row


def propose_nation(view: TableView) -> Iterator[Decision]:
    """The first that applies:

    1. it bears the country's name, alone or with a word such as "total", or among countries the world's;
    2. the other codes begin with its code, or its code is that of a British nation;
    3. it holds all the other parents;
    4. it is the sum of the rest: exactly or, if it stands first or last, nearly;
    5. it alone, at the top of the list, lies in no parent.
    """
    recipe, arrangement, roll = view.recipe, view.arrangement, view.roll
    if not recipe.find_totals or not recipe.detect or len(roll) < 2:
        return
    alone = [row for row in arrangement.childless_roots.tolist() if view.is_free[row]]
    named = _by_name(roll, alone, is_flat=arrangement.paths.shape[1] == 1)
    if arrangement.is_nation.any() or recipe.states("national"):
        # One year may call it "Total", and another by the country's name.
        if named is not None and not roll.are_listed_together(
            [named, *np.flatnonzero(arrangement.is_nation)]
        ):
            yield proved(None, totals=[*recipe.totals, *view.listing.names.naming([named], 0)])
        elif named is not None and _is_own_country(roll, named) and not recipe.states("national"):
            yield _taking(view, named, "name", "proved")
    elif named is not None:
        yield _taking(view, named, "name", "proved")
    elif (row := _by_code(roll, alone)) is not None:
        yield _taking(view, row, "code", "proved")
    elif holder := _holder_of_parents(view):
        yield likely(
            Message("nesting.nation_by.members", at=view.at(), name=holder), totals=[*recipe.totals, holder]
        )
        yield from (_taking(view, row, "members", "likely") for row in view.listing.names.bearing(holder)[:1])
    elif (row := _by_sum(view, alone)) is not None:
        yield _taking(view, row, "sum", "likely")
    elif alone == [0] and arrangement.paths.shape[1] > 1 and _stands_over_the_rest(view):
        yield _taking(view, 0, "outside", "likely")


def _is_own_country(roll: Roll, row: int) -> bool:
    """Beside a total, another country's name is a place's: Armenia is a city of Colombia."""
    named = {one.country for one in roll.meanings[row] if one.tier == COUNTRY}
    return not roll.is_known(row) and (roll.country in named or _is_total_of_a_country(roll.names[row]))


def _taking(view: TableView, row: int, evidence: str, standing: Standing) -> Decision:
    label = view.listing.names.naming([row], first_use=True)[0]
    ordinary = remedy(Message("reading.it_is_a_place", name=label), places=[*view.recipe.places, label])
    message = Message(
        f"nesting.nation_by.{evidence}", at=view.at(), name=view.roll.names[row], remedies=[ordinary]
    )
    is_exact = evidence != "sum" or view.roll.is_sum(row, _others(view, row))
    return Decision(
        {"national": label}, standing, message, (ordinary,), not is_exact or evidence == "outside"
    )


def _is_total_of_a_country(label: str) -> bool:
    rest = without(label, "total", "national", "average").removeprefix("All ").removeprefix("all ")
    # A linking word may stand between the two.
    return rest not in (label, "") and any(
        map(gazetteer.country_named, (rest, rest.partition(" ")[2] or rest))
    )


def _by_name(roll: Roll, rows: list[int], *, is_flat: bool) -> int | None:
    ends = [row for row in rows[:1] + rows[-1:] if min(row, len(roll) - 1 - row) <= is_flat]
    if found := [row for row in ends if _is_total_of_a_country(roll.names[row])]:
        return found[0]
    named = {
        row: {one.country for one in roll.meanings[row] if one.tier == COUNTRY}
        for row in rows
        if roll.meanings[row]
    }
    named = {row: countries for row, countries in named.items() if countries}
    if is_flat and len(named) > max(_MOST_NAMESAKES, len(roll) / 2):
        return next((row for row in rows if roll.names[row].casefold() in _THE_WORLD), None)
    if not is_flat:
        outermost = roll.listing.names.keys[0].unique()[:300] if named else []
        country = gazetteer.recognise(outermost).country if len(roll.listing.names.levels) > 1 else None
        candidates = [
            row for row in named if (country in named[row] if country else len(named) == 1 and row in ends)
        ]
        candidates = candidates or [row for row in named if roll.country in named[row]]
    elif roll.country:
        candidates = [row for row, countries in named.items() if roll.country in countries]
    elif len(named) > _MOST_NAMESAKES or (len(named) > 1 and len(named) > len(roll) / 10):
        return None
    else:
        # In an unknown country a town may be called Peru, but the nation stands at an end.
        candidates = [row for row in named if row in ends and _figures_allow(roll, row)]
    candidates.sort(key=roll.is_known)
    return next((row for row in candidates if _is_no_mere_namesake(roll, row, candidates)), None)


def _figures_allow(roll: Roll, row: int) -> bool:
    others = [other for other in range(len(roll)) if other != row]
    if roll.has_sizes:
        return len(others) > 1 and not roll.share(others, row) > 4 + NEAR
    is_only_a_country = all(entry.tier == COUNTRY for entry in roll.meanings[row])
    return len(others) > 1 and is_only_a_country and roll.could_hold(row, others) is not False


def _is_no_mere_namesake(roll: Roll, row: int, candidates: list[int]) -> bool:
    """Guatemala is a department too, and México a state."""
    if roll.has_sizes and np.nanmax(roll.counts[:, 0]) > (1 + NEAR) * roll.counts[row, 0]:
        return False
    if not roll.is_known(row):
        return True
    if roll.has_sizes:
        return (
            0.9 < roll.share([x for x in range(len(roll)) if x != row and roll.is_known(x)], row) <= 1 + NEAR
        )
    is_alone_in_capitals = roll.names[row].isupper() and sum(map(str.isupper, roll.names)) == 1
    return is_alone_in_capitals or (len(candidates) > 1 and row in (0, len(roll) - 1))


def _by_code(roll: Roll, rows: list[int]) -> int | None:
    codes = roll.codes
    if codes and BRITISH_CODE.fullmatch(codes[0]):
        # K stands for two or more of the countries, and 92 for one.
        wholes = sorted((x for x in rows if codes[x][:2] == "K0"), key=codes.__getitem__)
        countries = [row for row in rows if codes[row][1:3] == "92"]
        return next(iter(wholes or (countries if len({x[0] for x in codes if x}) == 1 else [])), None)
    for row in (row for row in rows if codes and len(codes[row]) in (2, 3) and codes[row].isalpha()):
        if sum(code.startswith(codes[row]) for code in codes) > max(_FEWEST_PARTS, 0.9 * len(codes)):
            return row
    return None


def _holder_of_parents(view: TableView) -> str | None:
    """In two columns, the nation may be given as the parent of every other parent."""
    keys = view.listing.names.keys
    if len(view.listing.names.levels) != 2 or not (is_parent := keys[1].isin(keys[0].unique())).any():
        return None
    # Codes coincide too easily to tell.
    is_parent &= (keys[1] != keys[0]) & ~keys[1].str.contains(r"\d") & (keys[1] != "")
    others = keys[0][keys[0] != ""].nunique() - 1
    for holder, count in keys[0][is_parent].value_counts().items():
        own = keys[0] == holder
        if holder and count >= max(others, 2) and (is_parent | (keys[1] == holder))[own].all():
            return str(holder)
    return None


def _others(view: TableView, row: int) -> Array:
    roots = view.arrangement.roots
    return roots[roots != row]


def _by_sum(view: TableView, rows: list[int]) -> int | None:
    roll = view.roll
    if not roll.counts.shape[1] or not rows:
        return None
    largest = rows[int(np.argmax(np.nan_to_num(roll.counts[rows, 0])))]
    others = _others(view, largest)
    parts = int((roll.counts[others, 0] > 0).sum())
    # Of two or three places, one may well be as large as the rest. Two parents make a whole more surely.
    is_few = parts < _FEWEST_PARTS and len(rows) > 1
    stands_apart = largest in (0, len(roll) - 1) and not is_few
    if parts < 2 or not roll.is_sum(largest, others, hinted=True):
        return None
    is_proved = roll.is_sum(largest, others, tries=AMONG_THREE if is_few else 1)
    return largest if is_proved or (stands_apart and not roll.is_known(largest)) else None


def _stands_over_the_rest(view: TableView) -> bool:
    roll, others = view.roll, _others(view, 0)
    is_outside = bool(view.recipe.sections) or not view.listing.names.typed[0, 0]
    return is_outside and not roll.is_known(0) and roll.could_hold(0, others.tolist()) is not False
