"""Gets a study's boundaries, whether from a file, the bundle or a download, and joins them."""

from dataclasses import replace

import pandas as pd

from subnat_gdi.geography.boundaries import Features, FileInReading, Provenance, features_of
from subnat_gdi.geography.bundled import OUTDATED, Fit, best_fit, find_country
from subnat_gdi.geography.coordinates import in_one_piece
from subnat_gdi.geography.join import Join, join
from subnat_gdi.geography.offer import download_remedy, likely_level
from subnat_gdi.geography.units import levels_of
from subnat_gdi.messages import Message, Notes, Remedy
from subnat_gdi.panel.crosswalk import merged_units
from subnat_gdi.panel.model import Panel
from subnat_gdi.places.aliases import study_aliases
from subnat_gdi.places.gazetteer import country_name
from subnat_gdi.reading.sheet import Sheet
from subnat_gdi.study import Boundaries, Study


def join_boundaries(panel: Panel, study: Study, file: FileInReading | None, notes: Notes) -> Join | None:
    """Join the study's boundaries. In a table of codes alone, the panel's places take their names.

    `file` is the study's own boundary file, if it has one. Where the bundled outlines are asked for and do
    not fit, it warns, and gives None.
    """
    settings = study.boundaries
    assert settings is not None
    aliases, merges = study_aliases(study), merged_units(study)
    if file:
        joined = join(panel, file(levels_of(panel), notes), settings, notes, aliases, merges)
    elif settings.is_auto:
        fit = _good_fit(panel, study, settings, aliases, notes)
        if fit is None:
            return None
        joined = _join_bundled(panel, fit, settings, aliases, merges, notes)
    else:
        joined = _join_download(panel, settings, aliases, merges, notes)
    if len(joined.names):
        panel.places.loc[joined.names.index, "name"] = joined.names
    return joined


def _join_download(
    panel: Panel, settings: Boundaries, aliases: pd.DataFrame, merges: pd.DataFrame, notes: Notes
) -> Join:
    from subnat_gdi.geography.geoboundaries import fetch_boundaries, parse_request

    request = parse_request(settings.path)
    assert request is not None
    found = fetch_boundaries(request, notes)
    joined = join(
        panel, features_of(found.frame, str(request), settings, notes), settings, notes, aliases, merges
    )
    return replace(
        joined,
        provenance=Provenance(found.source, found.licence, found.year, found.url),
        credit=Message("credit.geoboundaries", source=found.source, year=found.year, licence=found.licence),
    )


def _join_bundled(
    panel: Panel,
    fit: Fit,
    settings: Boundaries,
    aliases: pd.DataFrame,
    merges: pd.DataFrame,
    notes: Notes,
) -> Join:
    from subnat_gdi.places.gazetteer_outlines import SOURCE

    outlines = fit.outlines
    attributes = Sheet(SOURCE, pd.DataFrame({"name": outlines.names}))
    features = Features(attributes, in_one_piece(outlines.geometry), outlines.other_names)
    own = Boundaries(path=settings.path, unit="name", name="name", level=panel.levels[fit.depth])
    joined = join(panel, features, own, notes, aliases, merges)
    _report_misfits(joined, fit, levels_of(panel), notes)
    notes.remark(Message("auto.official_file"))
    return replace(
        joined,
        provenance=Provenance(SOURCE, "public domain", url="https://www.naturalearthdata.com"),
        credit=Message("credit.natural_earth"),
        caveat=Message("auto.caveat"),
    )


def _report_misfits(joined: Join, fit: Fit, levels: list[pd.DataFrame], notes: Notes) -> None:
    if len(lacking := joined.unjoined_units["name"]):
        notes.warn(Message("auto.lacking", count=len(lacking), names=lacking))
    elif fit.country in OUTDATED:
        notes.warn(Message("auto.outdated", remedies=[download_remedy(fit.country, likely_level(levels))]))
    if fit.depth < len(levels):
        remedies = [download_remedy(fit.country, likely_level(levels))]
        mapped, lowest = (levels[depth]["name"].iloc[0] for depth in (fit.depth - 1, -1))
        notes.warn(Message("auto.parents_only", remedies=remedies, mapped=mapped, lowest=lowest))


def _good_fit(
    panel: Panel, study: Study, settings: Boundaries, aliases: pd.DataFrame, notes: Notes
) -> Fit | None:
    levels = levels_of(panel)
    give_file = Remedy(Message("auto.give_file"), {"boundaries.path": ...})
    country = find_country(levels, study.country or panel.places["name"][0])
    if country is None:
        remedies = [Remedy(Message("auto.name_country"), {"country": ...}), give_file]
        why = Message("auto.no_country", names=levels[0]["name"][:3])
        notes.warn(Message("auto.no_map", remedies=remedies, why=why))
        return None
    depth = max(1, panel.depth_of(settings.level)) if settings.level else None
    fit = best_fit(country, levels, depth, aliases)
    if fit and fit.is_good:
        return fit
    joined, count = (fit.joined, fit.places) if fit else (0, len(levels[-1]))
    why = Message("auto.bad_fit", country=country_name(country), joined=joined, count=count)
    remedies = [download_remedy(country, likely_level(levels)), give_file]
    notes.warn(Message("auto.no_map", remedies=remedies, why=why))
    return None
