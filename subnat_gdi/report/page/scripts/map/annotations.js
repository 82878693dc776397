// What is written over the colours: the frames of insets, the rings of markers, and names that do not collide.

import { contextOf, el, svg } from "../dom.js";
import { blend, hexOf, INK, isDark, WHITE_PIXEL } from "./colours.js";
import { NO_SHAPE } from "./raster.js";

/** @import {Atlas} from "../data/atlas.js" */
/** @import {Box, Shapes} from "../data/payload.js" */
/** @import {Raster} from "./raster.js" */
/** @import {Styles} from "./styles.js" */
/** The middle of a place's roomiest row of pixels, and the room there. @typedef {{place: number, x: number, y: number, room: number, colour: number, isIsland: boolean}} Anchor */

export const FONT = 'system-ui, "Segoe UI", Roboto, sans-serif';
const NAME_SIZE = 11;
const HALF_LINE = 8;
const CLEAR_OF_MARKER = 6;
const MOST_NAMED_MARKERS = 4;
// With so few places, a name may spill over its neighbours.
const FEW_PLACES = 16;
const ruler = contextOf(el("canvas"));

/** @param {string} text @param {number} size */
export function textWidth(text, size, weight = 400) {
  ruler.font = `${weight} ${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

/** Each named place's runs of pixels, on every other row of the page. @param {Raster} raster @param {Styles} styles */
function runsOf({ ids, width, height, density }, { owner, named, colour }) {
  /** @type {Map<number, Anchor[]>} */
  const runs = new Map([...named].map((place) => [place, []]));
  for (let row = 0; row < height; row += Math.round(2 * density)) {
    const first = row * width;
    for (let start = 0, column = 1; column <= width; column++) {
      const at = ids[first + start] + 1;
      if (column < width && owner[ids[first + column] + 1] === owner[at]) continue;
      const [x, y, room] = [(start + column) / 2 / density, row / density, (column - start) / density];
      const isIsland = ids[first + start - 1] === NO_SHAPE && ids[first + column] === NO_SHAPE;
      runs.get(owner[at])?.push({ place: owner[at], x, y, room, colour: colour[at], isIsland });
      start = column;
    }
  }
  return [...runs.values()].filter((own) => own.length);
}

/** The run that is wide, and near the place's centre. @param {Anchor[]} runs */
function bestRun(runs) {
  const area = runs.reduce((sum, { room }) => sum + room, 0);
  const centre = (/** @type {"x" | "y"} */ axis) => runs.reduce((sum, run) => sum + run[axis] * run.room, 0) / area;
  const [x, y] = [centre("x"), centre("y")];
  const merit = (/** @type {Anchor} */ run) => Math.min(run.room, 90) - 1.5 * Math.hypot(run.x - x, run.y - y);
  return runs.reduce((best, run) => (merit(run) > merit(best) ? run : best));
}

/** @param {Box} a @param {Box} b */
const overlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

/** @param {Anchor} anchor @param {number} half Half of the name's width. */
const fitsIn = ({ room }, half) => 2 * half <= 1.15 * room + 8;

/** A name's colour and halo: to suit its place if it lies within it, and else to suit anything. @param {Anchor} anchor @param {boolean} isWithin */
function inksFor({ colour }, isWithin) {
  if (!isWithin) return { fill: INK, stroke: "#fff" };
  return isDark(colour)
    ? { fill: "#fff", stroke: hexOf(colour) }
    : { fill: INK, stroke: hexOf(blend(colour, WHITE_PIXEL, 70)) };
}

/** Whether a name centred here would lie on no place. @param {Raster} raster @param {number[]} spot @param {number} half */
function isAtSea({ ids, width, density }, [x, y], half) {
  const row = Math.round(y * density) * width;
  return [x - half, x, x + half].every((along) => ids[row + Math.round(along * density)] === NO_SHAPE);
}

/** Where a name may be centred, best first. @param {Raster} raster @param {Anchor} anchor @param {number} half Half of its width. @param {boolean} isMarker @param {boolean} maySpill */
function spotsFor(raster, anchor, half, isMarker, maySpill) {
  const { x, y, room, isIsland } = anchor;
  const [across, down] = [half + CLEAR_OF_MARKER, HALF_LINE + CLEAR_OF_MARKER];
  const beside = [[x + across, y], [x - across, y], [x, y + down], [x, y - down]]; // prettier-ignore
  if (isMarker) return beside;
  if (fitsIn(anchor, half)) return [[x, y], ...(maySpill ? beside : [])];
  // A place at a country's tip has nothing on either side too, but has neighbours below or above it.
  const offshore = isIsland ? [1, -1].map((way) => [x, y + way * (down + room / 2)]) : [];
  return [...offshore.filter((spot) => isAtSea(raster, spot, half)), ...(maySpill ? [[x, y], ...beside] : [])];
}

/** @param {Atlas} atlas @param {Raster} raster @param {Styles} styles @param {Map<number, Box>} markers */
function names(atlas, raster, styles, markers) {
  const [width, height] = [raster.width / raster.density, raster.height / raster.density];
  const priority = (/** @type {Anchor} */ { place, room }) => (markers.has(place) ? width : room);
  const all = runsOf(raster, styles).map(bestRun);
  const anchors =
    markers.size > MOST_NAMED_MARKERS && all.length > FEW_PLACES ? all.filter(({ place }) => !markers.has(place)) : all;
  const taken = [...markers.values()];
  const found = [];
  for (const anchor of anchors.sort((a, b) => priority(b) - priority(a))) {
    const name = atlas.name(anchor.place);
    const half = textWidth(name, NAME_SIZE, 500) / 2 + 2;
    const isMarker = markers.has(anchor.place);
    const box = spotsFor(raster, anchor, half, isMarker, anchors.length <= FEW_PLACES)
      .map(([x, y]) => [x - half, y - HALF_LINE, x + half, y + HALF_LINE])
      .filter(([left, top, right, bottom]) => left >= 0 && top >= 0 && right <= width && bottom <= height)
      .find((spot) => !taken.some((other) => overlap(spot, other)));
    if (!box) continue;
    taken.push(box);
    const inks = inksFor(anchor, !isMarker && fitsIn(anchor, half));
    found.push(svg("text", { x: (box[0] + half).toFixed(1), y: (box[1] + HALF_LINE + 4).toFixed(1), ...inks }, name));
  }
  const type = { "font-family": FONT, "font-size": NAME_SIZE, "font-weight": 500, "text-anchor": "middle" };
  const halo = { "stroke-width": 2.5, "stroke-linejoin": "round", "paint-order": "stroke" };
  return svg("g", { class: "names", ...type, ...halo }, found);
}

/** In the page's pixels. @param {Atlas} atlas @param {Shapes} shapes @param {Raster} raster @param {Styles} styles */
export function annotations(atlas, shapes, raster, styles) {
  const { scale, dx, dy, density } = raster;
  const insets = shapes.insets.map(([left, top, right, bottom]) => {
    const [x, y] = [(left * scale + dx) / density, (top * scale + dy) / density];
    const size = { width: ((right - left) * scale) / density, height: ((bottom - top) * scale) / density };
    return svg("rect", { class: "inset", x, y, ...size, rx: 3, fill: "none", stroke: "#b9bec7" });
  });
  /** @type {Map<number, Box>} */
  const markers = new Map();
  const rings = (styles.depth === shapes.depth ? raster.markers : []).map(({ shape, x, y, radius }) => {
    const [cx, cy, r] = [x / density, y / density, radius / density];
    markers.set(styles.owner[shape + 1], [cx - r, cy - r, cx + r, cy + r]);
    const fill = styles.hatch[shape + 1] ? "none" : hexOf(styles.colour[shape + 1]);
    return svg("circle", { class: "marker", cx, cy, r, fill, stroke: INK, "stroke-width": 0.9 });
  });
  return svg("g", {}, insets, rings, styles.named.size > 0 && names(atlas, raster, styles, markers));
}
