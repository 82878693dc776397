"""Hears the witnesses in turn, and says what each row is."""

from dataclasses import dataclass, field

from subnat_gdi.layouts.nesting import known, nation, overlaps, typography
from subnat_gdi.layouts.nesting.codes import links_by_code
from subnat_gdi.layouts.nesting.levels import Lineage, Tree, lineages
from subnat_gdi.layouts.nesting.place_list import Links, PlaceList
from subnat_gdi.layouts.nesting.sums import links_by_sum
from subnat_gdi.messages import Message, Remedy


@dataclass
class Nesting:
    """What each row of a `PlaceList` is.

    Attributes
    ----------
    nation
        The row of the whole, if there is one.
    levels
        How many lie below the nation; 1 for a flat list.
    lineage
        For each unit and parent, the rows of its path: the outermost parent first, itself last.
    left_out
        Rows that would count people a second time.
    question
        Set where the evidence is too weak to go on.
    """

    country: str | None = None
    nation: int | None = None
    levels: int = 1
    lineage: Lineage = field(default_factory=dict)
    left_out: list[int] = field(default_factory=list)
    reasons: list[Message] = field(default_factory=list)
    warnings: list[Message] = field(default_factory=list)
    question: Message | None = None


def detect_nesting(places: PlaceList, nation: int | None = None) -> Nesting:
    """Find the nation, the parents and the overlapping rows among the places of one column.

    Parameters
    ----------
    places
        The column's distinct places.
    nation
        The national row, if it is already known.

    >>> found = detect_nesting(PlaceList(["AT", "AT1", "AT11", "AT12", "AT2", "AT21", "AT22"]))
    >>> found.nation, found.levels, found.lineage[3]
    (0, 2, (1, 3))
    """
    return _Hearing(places, nation).verdict()


def _all_are_places() -> Remedy:
    return Remedy(Message("nesting.all_are_places"), {"table.find_totals": False})


class _Hearing:
    def __init__(self, places: PlaceList, nation_row: int | None) -> None:
        self._places, self._found = places, Nesting(places.country, nation_row)
        self._links: Links = {}
        self._code_lengths: dict[int, int] = {}
        self._parents_by: dict[str, set[int]] = {}
        self._overlapping: set[int] = set()
        self._below_nation: set[int] = set()

    def verdict(self) -> Nesting:
        places, found = self._places, self._found
        self._take_nation(nation.nation_by_name(places), "name")
        self._take_nation(nation.nation_by_code(places), "code")
        self._overlapping |= set(overlaps.rows_of_another_kind(places, self._roots))
        self._take_nation(nation.nation_by_sum(places, self._roots), "sum")
        self._find_parents()
        self._find_the_whole()
        self._find_surplus()
        self._find_rows_below_the_nation()
        tree = self._without_parts_of_units(Tree(self._rows, self._links, self._code_lengths))
        # Numbers that have lost their leading zeros differ in length within a level.
        by_code = bool(tree.code_lengths) and not places.keys[tree.leaves[0]].isdecimal()
        found.lineage = lineages(tree, self._units(tree), by_code=by_code)
        found.levels = max(map(len, found.lineage.values()), default=1)
        self._tell_parents()
        self._tell_what_is_left_out()
        return found

    @property
    def _rows(self) -> list[int]:
        aside = {self._found.nation, *self._overlapping, *self._below_nation}
        return [row for row in range(len(self._places)) if row not in aside]

    @property
    def _roots(self) -> list[int]:
        return [row for row in self._rows if row not in self._links]

    def _take_nation(self, row: int | None, witness: str) -> None:
        if row is None or self._found.nation is not None:
            return
        self._found.nation = row
        self._links = {member: parent for member, parent in self._links.items() if parent != row}
        name = self._places.names[row]
        if witness in ("name", "code"):
            self._found.reasons.append(Message(f"nesting.nation_by.{witness}", name=name))
        else:
            inferred = Message(f"nesting.nation_by.{witness}", name=name, remedies=[_all_are_places()])
            self._found.warnings.append(inferred)

    def _take_parents(self, links: Links, witness: str) -> None:
        if links:
            self._links |= links
            self._parents_by[witness] = set(links.values())

    def _find_parents(self) -> None:
        places = self._places
        links, self._code_lengths = links_by_code(places, self._rows)
        self._take_parents(links, "code")
        if links:
            return
        self._take_parents(typography.links_by_indent(places, self._rows), "indent")
        if not self._links:
            self._take_parents(typography.links_by_capitals(places, self._rows), "capitals")
        self._take_parents(links_by_sum(places, self._roots, set(self._links.values())), "sum")
        if not self._links:
            self._take_parents(known.links_by_gazetteer(places, self._rows), "name")
        if not self._links:
            self._weigh_known_names()

    def _weigh_known_names(self) -> None:
        """Districts often bear their provinces' names, so names alone prove nothing without sizes."""
        places = self._places
        titled = known.links_under_titles(places, self._rows)
        links = titled or known.links_under_known_names(places, self._rows)
        support = places.support(links)
        is_proved = support == 1 if titled else places.has_sizes
        if is_proved:
            self._take_parents(links, "capitals" if titled else "name")
        elif titled or support is not None:
            names = places.labels(set(links.values()))
            parents = Remedy(Message("nesting.they_are_parents"), {("table", "sections", "parent"): names})
            self._found.question = Message(
                "nesting.are_these_parents", names=names, remedies=[parents, _all_are_places()]
            )

    def _find_the_whole(self) -> None:
        roots = self._roots
        if len(roots) == 1 and self._links:
            if self._found.nation is None:
                self._take_nation(roots[0], "members")
            return
        self._take_nation(nation.nation_by_sum(self._places, roots), "sum")
        self._take_nation(nation.whole_of_a_selection(self._places, roots), "size")

    def _find_surplus(self) -> None:
        places, whole, roots = self._places, self._found.nation, self._roots
        if whole is None:
            return
        surplus = overlaps.surplus_rows(places, roots, whole)
        if surplus is None:
            drop = Remedy(Message("nesting.name_the_totals"), {"table.totals": ...})
            share = places.share(roots, whole)
            self._found.warnings.append(
                Message("nesting.more_than_whole", name=places.names[whole], share=share, remedies=[drop])
            )
        else:
            self._overlapping |= set(surplus) - set(self._links.values())

    def _find_rows_below_the_nation(self) -> None:
        places, whole = self._places, self._found.nation
        if whole is None or self._links:
            return
        below = set(overlaps.rows_below_the_nation(places, whole)) - self._overlapping
        # Rows that the sum needs are places, whatever they are called.
        if not (places.has_sizes and places.share(self._roots, whole) < 1 + nation.NEAR_SUM):
            self._below_nation = below

    def _without_parts_of_units(self, tree: Tree) -> Tree:
        """A few units are followed by parts of their own, such as a district's main town."""
        if not tree.code_lengths:
            return tree
        lengths, usual = tree.code_lengths, tree.unit_code_length
        longer = {row for row in tree.rows if lengths.get(row, 0) > usual + 1}
        return tree.without(longer)

    def _units(self, tree: Tree) -> list[int]:
        """The leaves, less those that stand outside the hierarchy and are not needed to complete it."""
        places = self._places
        regions = known.regions_of_others(places, tree.rows)
        leaves = [row for row in tree.leaves if row not in regions]
        if not tree.code_lengths:
            return leaves
        usual, holders_of_parents = tree.unit_code_length, {tree.links.get(row) for row in tree.members}
        odd = {
            row
            for row in leaves
            if row not in tree.links
            or (tree.links[row] in holders_of_parents and tree.code_lengths.get(row, 0) < usual)
        }
        whole = self._found.nation
        if whole is not None and places.share(tree.roots, whole) < 1 + nation.NEAR_SUM:
            return leaves
        return [row for row in leaves if row not in odd or places.is_known(row)]

    def _tell_parents(self) -> None:
        places, found = self._places, self._found
        for witness, parents in self._parents_by.items():
            if names := places.labels(parents - {found.nation}):
                found.reasons.append(Message(f"nesting.parents_by.{witness}", count=len(names), names=names))
        alone = [row for row, path in found.lineage.items() if path[0] == row and len(path) > 1]
        if not places.has_sizes and (names := places.labels(r for r in alone if not places.is_known(r))):
            totals = Remedy(Message("nesting.name_the_totals"), {"table.totals": ...})
            found.warnings.append(Message("nesting.alone", count=len(names), names=names, remedies=[totals]))

    def _tell_what_is_left_out(self) -> None:
        places, found = self._places, self._found
        found.left_out = [
            row for row in range(len(places)) if row not in found.lineage and row != found.nation
        ]
        parents = set(self._links.values())
        if between := places.labels(row for row in found.left_out if row in parents):
            found.reasons.append(Message("nesting.level_left_out", count=len(between), names=between))
        with_figures = (row for row in found.left_out if row not in parents and places.has_figures[row])
        if below := places.labels(self._below_nation):
            found.warnings.append(Message("nesting.below_nation", names=below, remedies=[_all_are_places()]))
        if others := places.labels(row for row in with_figures if row not in self._below_nation):
            found.warnings.append(
                Message("nesting.overlapping", count=len(others), names=others, remedies=[_all_are_places()])
            )
