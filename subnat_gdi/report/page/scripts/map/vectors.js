// The map's present view as SVG paths, for saving.

import { NONE } from "../data/atlas.js";
import { svg } from "../dom.js";
import { blend, contrasting, hexOf, INK } from "./colours.js";
import { borderStrength } from "./paint.js";
import { STAND_IN_HATCH, UNSTABLE_HATCH } from "./styles.js";
/** @import {Shapes} from "../data/payload.js" */
/** @import {Raster} from "./raster.js" */
/** @import {Styles} from "./styles.js" */

const PATTERNS = { unstable: UNSTABLE_HATCH, "stand-in": STAND_IN_HATCH };

export function hatchPatterns() {
  return Object.keys(PATTERNS).map((id, i) => {
    const tile = {
      id,
      width: 4.5,
      height: 4.5,
      patternUnits: "userSpaceOnUse",
      patternTransform: `rotate(${i ? -45 : 45})`,
    };
    return svg(
      "pattern",
      tile,
      svg("path", { d: "M1 0V5", stroke: INK, "stroke-width": 0.8 }),
      svg("path", { d: "M1.7 0V5", stroke: "#fff", "stroke-width": 0.5 }),
    );
  });
}

/** A shape's outline in the page's pixels. @param {Shapes} shapes @param {Raster} raster @param {number} shape */
function pathOf({ x, y, ringStart, shapeStart }, { scale, dx, dy, density }, shape) {
  let path = "";
  for (let ring = shapeStart[shape]; ring < shapeStart[shape + 1]; ring++) {
    /** @type {string[]} */
    const points = [];
    for (let i = ringStart[ring]; i < ringStart[ring + 1]; i++) {
      const point = `${((x[i] * scale + dx) / density).toFixed(1)} ${((y[i] * scale + dy) / density).toFixed(1)}`;
      if (point !== points.at(-1)) points.push(point);
    }
    if (points.length) path += `M${points.join(" ")}Z`;
  }
  return path;
}

/** @param {Shapes} shapes @param {Raster} raster */
function shapesInSight({ place, bounds }, { scale, dx, dy, width, height }) {
  return [...place.keys()].filter((shape) => {
    const [left, top, right, bottom] = bounds.subarray(shape * 4, shape * 4 + 4);
    return (
      right * scale + dx >= 0 && left * scale + dx <= width && bottom * scale + dy >= 0 && top * scale + dy <= height
    );
  });
}

/**
 * Each border is a stroke drawn under its own fill, so that only the outside of a group of shapes shows.
 * @param {Shapes} shapes @param {Raster} raster @param {Styles} styles @param {(place: number) => string} nameOf
 */
export function vectorShapes(shapes, raster, styles, nameOf) {
  const { owner, upper, outline, colour, hatch } = styles;
  const strength = borderStrength(shapes, raster, styles);
  const shown = shapesInSight(shapes, raster);
  const paths = new Map(shown.map((shape) => [shape, pathOf(shapes, raster, shape)]));
  const joined = (/** @type {number[]} */ members) => members.map((shape) => paths.get(shape)).join("");

  /** @param {number[]} members */
  function place(members) {
    const at = members[0] + 1;
    const d = joined(members);
    const stroke = hexOf(blend(colour[at], contrasting(colour[at]), strength));
    const hatches = Object.entries(PATTERNS).filter(([, mark]) => hatch[at] & mark);
    const border = { stroke, "stroke-width": 0.8, "paint-order": members.length > 1 && "stroke" };
    const fill = svg("path", { d, fill: hexOf(colour[at]), ...border }, svg("title", {}, nameOf(owner[at])));
    return [fill, ...hatches.map(([id]) => svg("path", { d, fill: `url(#${id})` }))];
  }

  const isFlagged = (/** @type {number[]} */ members) => Number(outline[members[0] + 1] !== NONE);
  const regions = [...Map.groupBy(shown, (shape) => `${upper[shape + 1]} ${outline[shape + 1]}`).values()];
  const drawn = regions
    .sort((a, b) => isFlagged(a) - isFlagged(b))
    .map((members) => {
      const edge = svg("path", {
        d: joined(members),
        fill: "none",
        stroke: INK,
        "stroke-width": isFlagged(members) ? 4 : 1.8,
      });
      return svg("g", {}, edge, [...Map.groupBy(members, (shape) => owner[shape + 1]).values()].map(place));
    });
  return svg("g", { "fill-rule": "evenodd", "stroke-linejoin": "round" }, drawn);
}
