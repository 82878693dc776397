"""What every page, map, brief and memo must say of its data."""

from pathlib import Path

from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import band_text, counted
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming
from subnat_gdi.report.opening import places_within


def credits(outcome: Outcome) -> list[Words]:
    """Whether the data is invented, its sources, and the note on boundaries."""
    study = outcome.study
    lines: list[Words] = [outcome.disclaimer, _sources(outcome)]
    if outcome.join:
        lines += [outcome.join.credit or "", outcome.join.caveat or "", coarser_map(outcome)]
    if study.note:
        lines.append(study.note)
    elif outcome.join and not study.invented:
        lines.append(Message("credit.boundaries"))
    return list(filter(None, lines))


def coarser_map(outcome: Outcome) -> Words:
    """That the map is of larger places than the smallest in the tables, if it is."""
    join, panel = outcome.join, outcome.panel
    depths = panel.places["depth"].to_numpy()
    if not join or join.depth == depths.max():
        return ""
    mapped, lowest = (counted(int((depths == x).sum()), panel.nouns[x]) for x in (join.depth, depths.max()))
    return Message("credit.coarser_map", mapped=mapped, lowest=lowest)


def unmapped(outcome: Outcome, within: int) -> Words:
    """The places inside this one that have no outline, since a reader would look for them on the map."""
    join, panel = outcome.join, outcome.panel
    if not join or join.shapes.empty:
        return ""
    lacking = (panel.places["depth"] == join.depth).to_numpy() & places_within(outcome, within)
    lacking[join.shapes["place"][join.shapes["joined"]]] = False
    places = [naming.place_name(outcome, place) for place in lacking.nonzero()[0]]
    return Message("page.unmapped", places=places) if places else ""


def _sources(outcome: Outcome) -> Words:
    study = outcome.study
    if study.sources:
        return Message("credit.sources", sources=["; ".join(text.rstrip(".") for text in study.sources)])
    files = dict.fromkeys(table.path.name for table in study.table if isinstance(table.path, Path))
    return Message("credit.sources", sources=list(files)) if files else ""


def caveats(outcome: Outcome, names: list[str] | None = None) -> list[Words]:
    """What is modelled, borrowed or adapted in these indicators (or in all), each said once."""
    said: list[Words] = []
    for name, comparison in outcome.comparisons.items():
        if names is None or name in names:
            said += comparison.caveats
    return list(dict.fromkeys(said))


def beside_index(outcome: Outcome, name: str) -> list[Words]:
    """What must stand beside an index: how it departs from UNDP's, and that it is an estimate."""
    comparison = outcome.comparisons.get(name)
    if comparison is None:
        return []
    departures = [_in_brief(caveat) for caveat in comparison.caveats if "input" not in caveat.values]
    return [*departures, Message("credit.modelled") if len(departures) < len(comparison.caveats) else ""]


def _in_brief(caveat: Message) -> Message:
    """A caveat without its list of goalposts, which is for the method."""
    if caveat.code == "goalposts.of_method":
        return Message("credit.goalposts_of", method=caveat.values["method"])
    return Message("credit.own_goalposts") if caveat.code == "goalposts.of_study" else caveat


def assumptions(outcome: Outcome) -> list[Words]:
    """What the run took for granted, apart from the measures' own caveats."""
    said = caveats(outcome)
    return [note for note in outcome.notes.assumptions if note not in said]


def method_lines(outcome: Outcome, names: list[str]) -> list[Words]:
    """How these measures are to be read. The lead has already said what stands beside the first."""
    first, *others = names
    ratios = [outcome.comparisons[name] for name in names if name in outcome.comparisons]
    sides, said = outcome.study.sides, beside_index(outcome, first)
    ages = {naming.whom(outcome, name) for name in names}
    who = ages.pop() if len(ages) == 1 else "all"
    bands: dict[tuple[float, float], list[Words]] = {}
    for comparison in ratios:
        bands.setdefault(comparison.band, []).append(outcome.label(comparison.name))
    usual = max(bands, key=lambda band: len(bands[band]), default=None)
    benchmarks = [(outcome.label(name), naming.benchmark_words(outcome, name)) for name in others]
    return [
        Message("credit.ratio_is", top=sides.the("female", who), bottom=sides.the("male", who))
        if ratios
        else "",
        Message("credit.no_gap_within", band=band_text(usual)) if usual else "",
        *(
            Message("credit.own_band", labels=bands[one], band=band_text(one))
            for one in bands
            if one != usual
        ),
        Message("credit.around_benchmark") if any((one.benchmark != 1).any() for one in ratios) else "",
        *naming.directions(outcome, names),
        *(Message("story.of_place", place=label, text=text) for label, text in benchmarks if text),
        *(caveat for caveat in caveats(outcome, names) if caveat not in said),
    ]
