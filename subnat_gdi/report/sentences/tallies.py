"""How many places or groups lean each way, as a clause."""

from dataclasses import dataclass

from subnat_gdi.messages import Message
from subnat_gdi.messages.terms import counted_after
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming


@dataclass(frozen=True)
class Tally:
    """How many of `total` places or groups lie below and above the band.

    subset  if there are others, what these are: "with_figures"
    """

    below: int
    above: int
    total: int
    noun: str
    named_below: tuple[str, ...] = ()
    named_above: tuple[str, ...] = ()
    subset: str = ""

    def on(self, way: int) -> int:
        return self.below if way < 0 else self.above


def tally_clause(outcome: Outcome, name: str, tally: Tally) -> Message:
    """Such as "girls are behind in 7 of 20 districts, and boys in 2", or the same in neutral words."""
    indicator = outcome.comparisons[name].indicator
    ways = sorted((way for way in (-1, 1) if tally.on(way)), key=lambda way: -tally.on(way))
    if indicator.names_sides:
        ways = [way for way in ways if indicator.side_behind(way)]
    if not ways:
        return Message("tally.neither" if indicator.names_sides else "tally.equal", where=among(tally))
    where = _with_names(among(tally, tally.on(ways[0])), tally, ways[0])
    rest = _with_names(Message("tally.in", count=tally.on(ways[-1])), tally, ways[-1])
    if not indicator.names_sides:
        code = ("lower", "both_ways") if ways[0] < 0 else ("higher", "higher_and_lower")
        return Message(
            f"tally.figure.{code[len(ways) - 1]}",
            figure=naming.figure_of(outcome, name),
            where=where,
            rest=rest,
        )
    people = [naming.people(outcome, name, indicator.side_behind(way) or "") for way in ways]
    if len(ways) == 1:
        return Message("tally.behind", people=people[0], where=where)
    return Message("tally.both_behind", people=people[0], where=where, others=people[1], rest=rest)


def among(tally: Tally, count: int | None = None) -> Message:
    """Such as "in 7 of 20 districts", or "in all 20 districts"."""
    places = counted_after(tally.total, tally.noun)
    if tally.subset:
        places = Message(f"tally.subset.{tally.subset}", places=places)
    if count in (None, tally.total):
        if tally.total == 2 and tally.noun != "groups" and not tally.subset:
            return Message("tally.in_both")
        return Message("tally.in_all" if tally.total > 2 else "tally.in_places", places=places)
    return Message("tally.in_some", number=count, places=places)


def _with_names(where: Message, tally: Tally, way: int) -> Message:
    names = tally.named_below if way < 0 else tally.named_above
    if names and tally.noun == "groups":
        return Message("tally.in_groups", count=len(names), names=names)
    return Message("name.dated", what=where, details=names) if names else where
