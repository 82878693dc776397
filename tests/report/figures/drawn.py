"""A printed map as it is drawn."""

from itertools import combinations

import numpy as np
import shapely
from matplotlib.backends.backend_agg import FigureCanvasAgg


def rendered(figure):
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())


def names_on(figure):
    return [text.get_text().split("\n")[0] for text in figure.axes[0].texts]


def assert_names_are_clear(figure):
    """As drawn, each name is wholly inside one place or touches none, and no two touch."""
    rendered(figure)
    axes = figure.axes[0]
    places = [
        shapely.make_valid(shapely.MultiPolygon(map(shapely.Polygon, path.to_polygons(axes.transData))))
        for path in axes.collections[0].get_paths()
    ]
    boxes = [shapely.box(*text.get_window_extent().extents) for text in axes.texts]
    for text, box in zip(axes.texts, boxes, strict=True):
        under = [place for place in places if place.intersects(box.buffer(-1))]
        assert not under or (len(under) == 1 and under[0].covers(box.buffer(-1))), text.get_text()
    assert not any(one.intersects(other.buffer(-1)) for one, other in combinations(boxes, 2))
