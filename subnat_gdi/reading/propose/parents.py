"""Parents that are listed among their own units, in one column."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from subnat_gdi.messages import Message
from subnat_gdi.places import gazetteer
from subnat_gdi.places.gazetteer import UNIT
from subnat_gdi.reading.cells.labels import is_note, is_total
from subnat_gdi.reading.decision import Decision, likely, undecided
from subnat_gdi.reading.propose import links as evidence
from subnat_gdi.reading.propose.leftovers import leaving_out
from subnat_gdi.reading.propose.links_by_code import links_by_code
from subnat_gdi.reading.propose.totals import HINTS
from subnat_gdi.reading.propose.tree import Tree
from subnat_gdi.reading.propose.view import TableView
from subnat_gdi.reading.read.listing import level_names
from subnat_gdi.reading.read.sections import NO_PARENT, parents_by_rule
from subnat_gdi.reading.recipe import remedy
from subnat_gdi.reading.verify.places import zones_among
from subnat_gdi.reading.verify.roll import Roll
from subnat_gdi.reading.verify.runs import Links, links_by_sum, members_of
from subnat_gdi.reading.verify.sums import NEAR
from subnat_gdi.text.names import words

_MOST_NAMESAKES, _MOST_PARTS = 0.2, 3


def _may_nest(view: TableView) -> bool:
    recipe = view.recipe
    is_wanted = recipe.find_totals and recipe.nested is not False and view.study.levels != 1
    return view.is_open("sections") and is_wanted and not recipe.parents


def propose_section_lines(view: TableView) -> Iterator[Decision]:
    """Lines with no figures, from the top of the table down, that each open a run of places."""
    sheet = view.sheet
    columns = [x for x in map(sheet.find, (view.recipe.name, view.recipe.unit)) if x]
    if not _may_nest(view) or not columns or sheet.has_figures.all():
        return
    is_data, labels = sheet.has_figures, sheet.cells[columns[0]]
    opens_run = ~is_data & np.append(is_data[1:], False) & (labels != "").to_numpy()
    headings = [text for text in labels[opens_run].unique() if not is_note([text])]
    # A place that merely lacks its figures could stand anywhere; only the nation comes before a heading.
    before = labels[: opens_run.argmax()][is_data[: opens_run.argmax()]]
    if len(headings) > 1 and before.nunique() <= 1 and labels[is_data].nunique() >= 2 * len(headings):
        # Countries are listed by their income or their rank, which are no places.
        if gazetteer.recognise(labels[is_data].unique()[:50]).countries_share > 0.7:
            return
        flat = remedy(Message("reading.no_parents"), sections={})
        reason = Message("layout.sections", at=view.at(), headings=headings, remedies=[flat])
        # A capital may bear its province's name, but not its code.
        codes = sheet.cells[columns[-1]].replace("", np.nan).fillna(labels)[opens_run & labels.isin(headings)]
        yield likely(reason, flat, sections={sheet.free_name("parent"): codes.unique().tolist()})


def propose_parents(view: TableView) -> Iterator[Decision]:
    """The first evidence that finds any: codes; indents or capitals, and sums; subtotals; known names."""
    roll, names = view.roll, view.listing.names
    if not _may_nest(view) or (names.repeat > 0).mean() > _MOST_NAMESAKES + 3 / len(names):
        return
    arrangement = view.arrangement
    subtotals = _subtotals(view)
    rows = roll.in_order(np.flatnonzero((~arrangement.is_nation | subtotals) & ~arrangement.left_out))
    links, lengths = links_by_code(roll, rows)
    found = {"code": links}
    if not links:
        column = _dotted_names(view) or view.sheet.find(view.recipe.name or view.recipe.unit)
        found = {"indent": evidence.links_by_indent(roll, rows, column)}
        found = found if found["indent"] else {"capitals": evidence.links_by_capitals(roll, rows)}
        (links,) = found.values()
        found["sum"] = links_by_sum(roll, [row for row in rows if row not in links], set(links.values()))
        links = links | found["sum"]
    if not links:
        found = {"capitals": evidence.links_under_headings(roll, rows, subtotals.__getitem__)}
        found = found if found["capitals"] else {"name": evidence.links_by_gazetteer(roll, rows)}
        (links,) = found.values()
    if not links:
        yield from (by_names := list(_by_names_alone(view, rows)))
        if not by_names and not roll.has_sizes and (parts := evidence.wholes_with_their_parts(roll, rows)):
            yield _wholes_or_parts(view, set(parts.values()), set(parts))
    elif not _ranks_equals(roll, links, found):
        links = {row: parent for row, parent in links.items() if view.is_free[parent] or subtotals[parent]}
        yield from _arranged(view, Tree(rows, links, lengths), found)


def _dotted_names(view: TableView) -> str | None:
    """A further column of the places' names may be the one that sets them in with dots."""
    profile, unit = view.profile, view.sheet.find(view.recipe.unit)
    dotted = (x for x in profile.stubs if profile.share(x, lambda text: re.match(r"\.{2,}\w", text)))
    return next((name for name in dotted if unit and profile.determines(unit, name)), None)


def _subtotals(view: TableView) -> Any:
    """Rows such as "Coast total", where several are listed. Each names the parent that it closes."""
    names, found = view.listing.names, view.arrangement.is_nation.copy()
    found[found] = [
        bool(re.fullmatch(HINTS, name.casefold())) and not is_total(name) for name in names.shown[found]
    ]
    found[names.bearing(view.recipe.national, first_use=True) if view.recipe.national else []] = False
    return found & (found.sum() > 1 and view.roll.are_listed_together(np.flatnonzero(found).tolist()))


def _by_names_alone(view: TableView, rows: list[int]) -> Iterator[Decision]:
    """Districts often bear their provinces' names, so with no sizes known names prove nothing."""
    roll = view.roll
    titled = evidence.links_under_titles(roll, rows, zones_among(roll, rows))
    links = titled or evidence.links_under_known_names(roll, rows)
    if not links or _ranks_equals(roll, links, {}):
        return
    share, tree = evidence.support(roll, links), Tree(rows, links, {})
    if share == 1 if titled else roll.has_sizes:
        yield from _arranged(view, tree, {"capitals" if titled else "name": links})
    elif titled or share is not None:
        changes = {key: value for one in _arranged(view, tree, {}) for key, value in one.changes.items()}
        answers = [remedy(Message("layout.they_are_parents"), **changes)]
        answers.append(remedy(Message("layout.ordinary_places"), sections={}))
        shown = roll.labels(set(links.values()))
        yield undecided(Message("nesting.are_these_parents", at=view.at(), names=shown, remedies=answers))


def _ranks_equals(roll: Roll, links: Links, found: dict[str, Links]) -> bool:
    """Whether the supposed parents and their members are all one country's subdivisions of one rank."""

    def share_of_lowest_rank(rows: Any) -> float:
        return float(np.mean([{entry.tier for entry in roll.subdivisions(row)} == {UNIT} for row in rows]))

    if roll.has_sizes or any(found.get(kind) for kind in ("code", "indent", "sum")):
        return False
    return share_of_lowest_rank(set(links.values())) > 0.5 and share_of_lowest_rank(links) > 0.6


def _arranged(view: TableView, tree: Tree, found: dict[str, Links]) -> Iterator[Decision]:
    """The keys that give the tree's levels, and that leave out the rows which belong to none."""
    roll, names, recipe = view.roll, view.listing.names, view.recipe
    if len(tree.roots) == 1 and not view.arrangement.is_nation.any() and view.is_open("national"):
        reason = Message("nesting.nation_by.members", at=view.at(), name=roll.names[tree.roots[0]])
        yield likely(reason, national=names.naming(tree.roots, first_use=True)[0])
        tree = tree.without(set(tree.roots))
    listed, tree = tree.rows, _with_wholes_as_units(roll, tree)
    units = _units(view, tree)
    # Numbers that have lost their leading zeros differ in length within a level.
    levels = tree.levels(
        units, by_code=bool(tree.code_lengths) and not roll.codes[tree.leaves[0]].isdecimal()
    )
    parents = {row for level in levels for row in level} & {x for row in units for x in tree.ancestors(row)}
    if parents:
        flat = remedy(Message("reading.no_parents"), sections={})
        kinds = {kind: parents & set(own.values()) for kind, own in found.items()}
        kind = max(kinds, key=lambda kind: len(kinds[kind]), default="name")
        shown = roll.labels(parents)
        reason = Message(
            f"nesting.parents_by.{kind}", at=view.at(), count=len(shown), names=shown, remedies=[flat]
        )
        yield likely(reason, flat, **_as_sections(view, tree, [level & parents for level in levels], units))
    # A remainder is left out later, for its own reason.
    others = set(listed) - parents - set(units) - set(np.flatnonzero(names.called("remainder", "no_answer")))
    between = others & set(tree.members)
    if not parents and any(roll.coverage[row] > roll.coverage[tree.members[row]].max() for row in between):
        yield _wholes_or_parts(view, between, {part for row in between for part in tree.members[row]})
        return
    if between:
        yield leaving_out(view, between, "nesting.level_left_out", is_proved=True)
        view = view.reading_by(not_places=[*recipe.not_places, *names.naming(between)])
    if others - between:
        yield leaving_out(view, others - between, "nesting.overlapping")


def _wholes_or_parts(view: TableView, wholes: set[int], parts: set[int]) -> Decision:
    """A few places are listed beside their own parts. Either may be what the user wants."""
    answers = [
        remedy(
            Message("reading.leave_out_these", names=view.roll.labels(rows)),
            sections={},
            not_places=[*view.recipe.not_places, *view.listing.names.naming(rows)],
        )
        for rows in (wholes, parts)
    ]
    return undecided(
        Message("reading.wholes_or_parts", at=view.at(), names=view.roll.labels(wholes), remedies=answers)
    )


def _with_wholes_as_units(roll: Roll, tree: Tree) -> Tree:
    """A few units are followed by parts of their own, such as a district's main town.

    The whole is the unit. Its parts are left out if they would be counted twice, and else stand beside it.
    """
    if tree.code_lengths:
        return tree.without(
            {row for row in tree.rows if tree.code_lengths.get(row, 0) > tree.unit_code_length + 1}
        )
    parts = set()
    for whole, own in tree.members.items():
        siblings = tree.members[tree.links[whole]] if whole in tree.links else tree.roots
        is_among_units = 2 * sum(row not in tree.members for row in siblings) > len(siblings)
        is_partial = not roll.has_sizes or roll.share(own, whole) < 1 - 5 * NEAR
        if is_among_units and is_partial and len(own) <= _MOST_PARTS and tree.members.keys().isdisjoint(own):
            parts |= set(own)
    if roll.has_sizes:
        return tree.without(parts)
    links = {row: tree.links.get(parent) if row in parts else parent for row, parent in tree.links.items()}
    return Tree(tree.rows, {row: parent for row, parent in links.items() if parent is not None}, {})


def _units(view: TableView, tree: Tree) -> list[int]:
    """The leaves, less those that stand outside the hierarchy and are not needed to complete it."""
    roll, nation = view.roll, np.flatnonzero(view.arrangement.is_nation)
    known = members_of(evidence.known_members(roll, tree.rows))
    regions = {row for row, own in known.items() if len(own) > 1 and not roll.share(own, row) > 1.05}
    # A former parent has no members left, but is still titled as the others are.
    tops = [set(words(roll.names[row])) for row in tree.roots if row in tree.members]
    title = set.intersection(*tops) if len(tops) > 2 else set()
    regions |= {
        row for row in tree.roots if title and title <= set(words(roll.names[row])) and not roll.is_known(row)
    }
    leaves = [row for row in tree.leaves if row not in regions or not view.is_free[row]]
    if not tree.code_lengths or (len(nation) and roll.share(tree.roots, nation[0]) < 1 + NEAR):
        return leaves
    usual, holders_of_parents = tree.unit_code_length, {tree.links.get(row) for row in tree.members}

    def is_odd(row: int) -> bool:
        above = tree.links.get(row)
        return above is None or (above in holders_of_parents and tree.code_lengths.get(row, 0) < usual)

    return [row for row in leaves if not is_odd(row) or roll.is_known(row) or not view.is_free[row]]


def _as_sections(view: TableView, tree: Tree, levels: list[set[int]], units: list[int]) -> dict[str, Any]:
    """The rule that places the most members rightly, with the others named one by one."""
    names, levels = view.listing.names, [level for level in levels if level]
    depth, wanted = np.full(len(names), len(levels)), np.full(len(names), NO_PARENT)
    for number, level in enumerate(levels):
        depth[list(level)] = number
    kept = [*np.flatnonzero(depth < len(levels)).tolist(), *units]
    for row in kept:
        wanted[row] = next((above for above in tree.ancestors(row) if depth[above] < depth[row]), NO_PARENT)
    # The nation is placed by its name; any other total of it must be said to lie in no parent.
    national = names.bearing(view.recipe.national, first_use=True).tolist() if view.recipe.national else []
    kept += set(np.flatnonzero(view.arrangement.is_nation & (depth == len(levels))).tolist()) - set(national)
    rules = {
        x: parents_by_rule(x, names.labels, depth, view.listing.place_of) for x in ("below", "above", "code")
    }
    misplaced = {rule: [row for row in kept if given[row] != wanted[row]] for rule, given in rules.items()}
    rule = min(misplaced, key=lambda rule: len(misplaced[rule]))

    def label(row: int, *, first_use: bool = True) -> str:
        return "" if row == NO_PARENT else names.naming([row], first_use=first_use)[0]

    titles = map(view.sheet.free_name, level_names(len(levels) + 1))
    sections = {title: list(map(label, sorted(level))) for title, level in zip(titles, levels, strict=False)}
    parent_of = {label(row, first_use=False): label(wanted[row]) for row in misplaced[rule]}
    return {"sections": sections, "members": rule, "parent_of": parent_of}
