"""The polygons, snapped to a grid in Mercator's projection, with far territories moved into insets."""

import numpy as np
import pandas as pd

from subnat_gdi.arrays import Array
from subnat_gdi.geography import display
from subnat_gdi.geography.display import Bounds
from subnat_gdi.geography.insets import arrange
from subnat_gdi.geography.join import Join
from subnat_gdi.report.page.packing import Block

_MERCATOR_LIMIT = 85.05


def with_unjoined(places: pd.DataFrame, join: Join) -> tuple[pd.DataFrame, Array]:
    """The places, then one for each polygon with no row, so that it can be found; and each shape's place."""
    is_unjoined = ~join.shapes["joined"].to_numpy()
    unjoined, place = join.shapes[is_unjoined], join.shapes["place"].to_numpy().copy()
    parent = unjoined["place"].clip(lower=0)
    more = pd.DataFrame(
        {"depth": join.depth, "parent": parent, "unit": unjoined["label"], "name": unjoined["label"]}
    )
    place[is_unjoined] = len(places) + np.arange(len(more))
    return pd.concat([places, more], ignore_index=True), place


def shapes_block(join: Join, place_of_shape: Array, *, with_insets: bool) -> str:
    arranged = arrange(display.simplified(join.shapes["geometry"].to_numpy()), with_insets=with_insets)
    xy, ring_starts, shape_starts = display.rings(arranged.geometry)
    xy = _mercator(xy)
    # An axis at a time, which is ten times quicker than both at once.
    origin, extent = np.array([axis.min() for axis in xy.T]), max(np.ptp(axis) for axis in xy.T)
    # Neighbours share vertices, so they snap to the grid alike and no gap opens.
    detail = np.clip(len(xy) / len(place_of_shape) * 2, 100, 400)
    step = max(min(display.typical_size(arranged.geometry) / detail, extent / 8000), extent / 2**22)
    grid = np.round((xy - origin) / step).astype(np.int32)
    del xy
    kept = np.append(True, (np.diff(grid[:, 0]) != 0) | (np.diff(grid[:, 1]) != 0))
    kept[ring_starts[1:] - 1], kept[ring_starts[:-1]] = False, True

    def on_grid(bounds: Bounds) -> list[float]:
        (left, bottom), (right, top) = (_mercator(np.reshape(bounds, (2, 2))) - origin) / step
        return [left, top, right, bottom]

    block = Block(
        depth=join.depth,
        origin=origin.tolist(),
        step=step,
        frame=on_grid(arranged.frame),
        insets=[on_grid(inset.frame) for inset in arranged.insets],
        rescaled=any(inset.scale != 1 for inset in arranged.insets),
    )
    for axis, name in enumerate("xy"):
        block.add(name, grid[kept, axis], running=True)
    block.add("ringStart", np.append(0, np.cumsum(kept))[ring_starts], running=True)
    block.add("shapeStart", shape_starts, running=True)
    block.add("place", place_of_shape, running=True)
    return block.text()


def _mercator(xy: Array) -> Array:
    """In degrees of longitude, with y running south as on a screen."""
    latitude = np.radians(np.clip(xy[:, 1], -_MERCATOR_LIMIT, _MERCATOR_LIMIT))
    return np.column_stack([xy[:, 0], -np.degrees(np.arcsinh(np.tan(latitude)))])
