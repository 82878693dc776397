"""Boxes in degrees (west, south, east, north): their sizes on the ground, and where there is room for one."""

import numpy as np
import pandas as pd
import shapely

from subnat_gdi.arrays import Array
from subnat_gdi.geography.display import Bounds

# Inside an inset, as a share of the longer side of the mainland's frame.
_PADDING = 0.012


def as_bounds(box: Array) -> Bounds:
    west, south, east, north = box.tolist()
    return west, south, east, north


def around(boxes: Array) -> Array:
    return np.concatenate([boxes[:, :2].min(0), boxes[:, 2:].max(0)])


def centre_of(boxes: Array) -> Array:
    return (boxes[..., :2] + boxes[..., 2:]) / 2


def narrowing(boxes: Array) -> Array:
    """The length of a degree of longitude, in degrees of latitude."""
    return np.cos(np.radians(centre_of(boxes)[..., 1])).clip(0.1)


def sides_of(box: Array) -> Array:
    return (box[2:] - box[:2]) * (narrowing(box), 1)


def size_of(box: Array) -> float:
    return float(sides_of(box).max())


def footprint(boxes: Array, step: float) -> shapely.Geometry:
    """The boxes as one coarse shape, each grown outwards to a grid."""
    snapped = np.hstack([np.floor(boxes[:, :2] / step) - 0.5, np.ceil(boxes[:, 2:] / step) + 0.5])
    return shapely.union_all(shapely.box(*(pd.DataFrame(snapped).drop_duplicates().to_numpy() * step).T))


def free_box(territory: Array, scale: float, mainland: Array, frame: Array, taken: shapely.Geometry) -> Array:
    """The empty spot that enlarges the frame least and, of those, lies most towards the territory."""
    sides = sides_of(territory) * scale + 2 * _PADDING * size_of(mainland)
    steps = np.linspace(0, 1, 41)
    margin = sides / np.array([narrowing(frame), 1]) + 0.05 * size_of(mainland)
    low, high = frame[:2] - margin, frame[2:] + margin
    centres = low + (high - low) * np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    halves = np.column_stack([sides[0] / narrowing(np.tile(centres, 2)), np.full(len(centres), sides[1])]) / 2
    boxes = np.hstack([centres - halves, centres + halves])
    shapely.prepare(taken)
    is_taken = shapely.intersects(taken, shapely.box(*boxes.T)) | (np.abs(boxes[:, 1::2]) > 85).any(1)
    grown = np.maximum(boxes[:, 2:], frame[2:]) - np.minimum(boxes[:, :2], frame[:2])
    growth = grown.prod(1) / (frame[2:] - frame[:2]).prod()
    distance = np.hypot(*(centres - centre_of(territory).clip(low, high)).T) / size_of(mainland)
    return boxes[np.argmin(growth + 0.1 * distance + 100 * is_taken)]


def moved(geometry: Array, territory: Array, box: Array, scale: float) -> Array:
    stretch = scale * np.array([narrowing(territory) / narrowing(box), 1])
    # Islets beyond the territory's frame would land on the mainland.
    parts, owner = shapely.get_parts(geometry, return_index=True)
    inside = shapely.covers(shapely.box(*territory), parts)
    kept = shapely.multipolygons(parts[inside], indices=owner[inside])
    return shapely.transform(kept, lambda xy: (xy - centre_of(territory)) * stretch + centre_of(box))
