"""Boundaries as valid polygons in degrees, with their attributes as text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from subnat_gdi.arrays import Array, in_background
from subnat_gdi.errors import InputError
from subnat_gdi.geography.columns import overlap
from subnat_gdi.geography.coordinates import in_degrees, in_one_piece, polygons_of
from subnat_gdi.geography.files import POLYGON_TYPES, open_boundaries
from subnat_gdi.geography.layers import SeveralLayersError, choose_layer
from subnat_gdi.messages import Location, Message, Notes
from subnat_gdi.reading.sheet import Sheet, keep_rows
from subnat_gdi.sources.grid import as_text
from subnat_gdi.sources.limits import enforce
from subnat_gdi.sources.source import Source
from subnat_gdi.stages import kept
from subnat_gdi.study import Boundaries

_MOST_LAYERS_TRIED, _MOST = 12, 0.7


@dataclass(frozen=True)
class Provenance:
    """Where boundaries came from that the user did not supply."""

    source: str
    licence: str
    year: str = ""
    url: str = ""


@dataclass(frozen=True)
class Features:
    """Longitudes may pass ±180, so that a country on the antimeridian stays in one piece.

    `other_names` holds further names of the polygons, indexed by their rows.
    """

    attributes: Sheet
    geometry: Array
    other_names: pd.Series = field(default_factory=lambda: pd.Series(dtype="str"))


FileInReading = Callable[[Sequence[pd.DataFrame], Notes], Features]


def read_attributes(
    settings: Boundaries, notes: Notes, levels: Sequence[pd.DataFrame] = ()
) -> tuple[Sheet, gpd.GeoSeries]:
    """A file's attributes, and its shapes as they stand. `levels` are as for `read_boundaries`."""
    return _split(*_opened(settings, notes, levels), settings, notes)


def read_boundaries(settings: Boundaries, notes: Notes, levels: Sequence[pd.DataFrame] = ()) -> Features:
    """A file's polygons. Of several layers, it takes the one that has the places in `levels`."""
    inputs = settings, [own[column] for own in levels for column in ("key", "name")]
    return kept("boundaries", inputs, lambda own: _read(settings, own, levels), notes, most=2)


def start_reading(settings: Boundaries) -> FileInReading:
    """Open a file now, and check its shapes in the background.

    The result waits for what `read_boundaries` gives. Notes and errors are held back until then.
    """
    said = Notes()
    try:
        # Not in the background, since GDAL's options and Python's warnings are set for all threads.
        frame, label = kept("boundary file", settings, lambda own: _opened(settings, own, ()), said, most=2)
    except InputError:
        # Of several layers, the places may show which is meant. Any other error comes again.
        return lambda levels, notes: read_boundaries(settings, notes, levels)
    work = partial(features_of, frame, label, settings)
    checked = in_background(lambda: kept("boundaries", (frame, settings), work, said, most=2))

    def finish(_levels: Sequence[pd.DataFrame], notes: Notes) -> Features:
        features = checked.result()
        notes.take_from(said)
        return features

    return finish


def _read(settings: Boundaries, notes: Notes, levels: Sequence[pd.DataFrame]) -> Features:
    return features_of(*_opened(settings, notes, levels), settings, notes)


def _opened(settings: Boundaries, notes: Notes, levels: Sequence[pd.DataFrame]) -> tuple[pd.DataFrame, str]:
    if isinstance(settings.path, str):
        raise InputError(Message("boundaries.file_needed", request=settings.path))
    source = Source.of(settings.path)
    if isinstance(source.content, pd.DataFrame):
        return source.content, source.label
    try:
        return open_boundaries(settings, notes), source.label
    except SeveralLayersError as question:
        if not levels or len(question.names) > _MOST_LAYERS_TRIED:
            raise
        chosen = settings.model_copy(update={"layer": _layer_of(levels, question.names, settings)})
    notes.remark(Message("boundaries.layer_found", at=Location(source.label), name=chosen.layer))
    return open_boundaries(chosen, notes), source.label


def _layer_of(levels: Sequence[pd.DataFrame], layers: list[str], settings: Boundaries) -> str:
    """The layer that has most of the places. Raises the question if none has, or several fit alike."""
    fits = []
    for layer in layers:
        frame = open_boundaries(settings.model_copy(update={"layer": layer}), Notes())
        fits.append([_fit(frame, places) for places in reversed(levels)])
    # The lowest level comes first, and a higher one is mapped only if no layer has the units.
    for shares in np.transpose(fits):
        if shares.max() > _MOST:
            layers = [layer for layer, share in zip(layers, shares, strict=True) if share == shares.max()]
            break
    return choose_layer(layers, None, Source.of(settings.path).label)


def _fit(frame: pd.DataFrame, places: pd.DataFrame) -> float:
    """The share of the places that a layer has. One that is of their parts has none."""
    attributes = (as_text(frame[name]) for name in frame if frame[name].dtype != "geometry")
    distinct = (texts for texts in attributes if texts.nunique() > len(frame) / 2)
    return max((overlap(places[own], texts) for texts in distinct for own in ("key", "name")), default=0)


def _split(
    frame: pd.DataFrame, label: str, settings: Boundaries, notes: Notes
) -> tuple[Sheet, gpd.GeoSeries]:
    if not isinstance(frame, gpd.GeoDataFrame) or frame.empty:
        raise InputError(Message("boundaries.no_shapes", file=label))
    enforce(label, "polygons", len(frame))
    enforce(label, "vertices", int(shapely.get_num_coordinates(frame.geometry.to_numpy()).sum()))
    frame = frame.reset_index(drop=not any(frame.index.names) or frame.index.name in frame)
    text = {str(name): as_text(frame[name]) for name in frame if frame[name].dtype != "geometry"}
    attributes = keep_rows(Sheet(label, pd.DataFrame(text, frame.index)), settings.keep, {}, notes)
    return attributes, frame.geometry[attributes.cells.index]


def features_of(frame: pd.DataFrame, label: str, settings: Boundaries, notes: Notes) -> Features:
    """The rows of a GeoDataFrame that the settings keep, in degrees and mended."""
    attributes, shapes = _split(frame, label, settings, notes)
    if not shapes.geom_type.isin(POLYGON_TYPES).any():
        raise InputError(Message("boundaries.no_polygons", file=label))
    geometry = in_one_piece(in_degrees(shapes, settings, label, notes))
    invalid = ~shapely.is_valid(geometry) & ~shapely.is_missing(geometry)
    # Unlike a zero buffer, this keeps both halves of a bow tie.
    geometry[invalid] = shapely.make_valid(geometry[invalid], method="structure", keep_collapsed=False)
    polygonal = [shapely.GeometryType.POLYGON, shapely.GeometryType.MULTIPOLYGON]
    mixed = ~np.isin(shapely.get_type_id(geometry), polygonal)
    geometry[mixed] = [polygons_of(shape) for shape in geometry[mixed]]
    if invalid.any():
        notes.remark(Message("boundaries.mended", at=Location(label), count=int(invalid.sum())))
    return Features(Sheet(label, attributes.cells.reset_index(drop=True)), geometry)
