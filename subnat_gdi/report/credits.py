"""What every page, map, brief and memo must say of its data."""

from pathlib import Path

from subnat_gdi.estimates.comparison import GDI
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import band_text
from subnat_gdi.outcome import Outcome


def credits(outcome: Outcome) -> list[Words]:
    """Whether the data is invented, its sources, and the note on boundaries."""
    study = outcome.study
    lines: list[Words] = [outcome.disclaimer, _sources(outcome)]
    if outcome.join:
        lines += [outcome.join.credit or "", outcome.join.caveat or ""]
    if study.note:
        lines.append(study.note)
    elif outcome.join and not study.invented:
        lines.append(Message("credit.boundaries"))
    return list(filter(None, lines))


def _sources(outcome: Outcome) -> Words:
    study = outcome.study
    if study.sources:
        return Message("credit.sources", sources=["; ".join(text.rstrip(".") for text in study.sources)])
    files = dict.fromkeys(table.path.name for table in study.table if isinstance(table.path, Path))
    return Message("credit.sources", sources=list(files)) if files else ""


def parity_bands(outcome: Outcome) -> Words:
    """A sentence on the bands that the run's verdicts used; nothing if it has no ratio."""
    limits = outcome.study.thresholds
    band, gdi_band = band_text(limits.band), band_text(limits.gdi_band)
    if GDI not in outcome.comparisons:
        return Message("credit.band", band=band) if outcome.has_gpi else ""
    if outcome.has_gpi:
        return Message("credit.both_bands", band=band, gdi_band=gdi_band)
    return Message("credit.band", band=gdi_band)


def caveats(outcome: Outcome, names: list[str] | None = None) -> list[Words]:
    """What is modelled, borrowed or adapted in these indicators (or in all), each said once."""
    said: list[Words] = []
    for name, comparison in outcome.comparisons.items():
        if names is None or name in names:
            said += comparison.caveats
    return list(dict.fromkeys(said))
