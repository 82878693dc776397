// What is written over the colours: insets with their names, markers for small places, and places' names.

import { svg } from "../dom.js";
import { hexOf, INK, MUTED } from "./colours.js";
import { FONT, names, settingsOf, textWidth } from "./names.js";
import { lineBetween, nearestIn, overlap, Room } from "./room.js";
/** @import {Atlas} from "../data/atlas.js" */
/** @import {Box, Inset, Shapes} from "../data/payload.js" */
/** @import {Raster} from "./raster.js" */
/** @import {Styles} from "./styles.js" */

const FRAME = "#9aa0ab";
// In the page's pixels.
const [DOT_RADIUS, SMALLEST_PLAIN_PLACE, TYPE_SIZE] = [4.5, 14, 10];

/** A box of the grid, in the page's pixels. @param {Raster} raster @param {ArrayLike<number>} box */
function onPage({ scale, dx, dy, density }, box) {
  return Array.from(box, (edge, i) => (edge * scale + (i % 2 ? dy : dx)) / density);
}

/** @param {Box} box @param {Record<string, string | number>} look */
const outline = ([x, y, right, bottom], look) =>
  svg("rect", { x, y, width: right - x, height: bottom - y, rx: 2, fill: "none", ...look });

/** Where a name of this size could stand against a frame or in it, the best first. @param {Box} frame @param {number} width @param {number} height */
function spotsAt([left, top, right, bottom], width, height) {
  const xs = [(left + right - width) / 2, left, right - width];
  const ys = [(top + bottom - height) / 2, top, bottom - height];
  const corners = [
    ...xs.flatMap((x) => [top - height - 1, bottom + 1].map((y) => [x, y])),
    ...ys.flatMap((y) => [left - width - 2, right + 2].map((x) => [x, y])),
    ...ys.flatMap((y) => [xs[0], xs[2], xs[1]].map((x) => [x, y])),
  ];
  return corners.map(([x, y]) => [x, y, x + width, y + height]);
}

/** An inset's name: against its frame, or else in the nearest empty space. @param {Room} room @param {Inset} inset @param {Box[]} others The frames of the other insets. */
function insetName(room, { frame, name, source }, others) {
  const { raster } = room;
  const own = onPage(raster, frame);
  const [left, top, right, bottom] = own;
  if (!name || !overlap(own, [0, 0, raster.width / raster.density, raster.height / raster.density])) return null;
  const settings = settingsOf(name, TYPE_SIZE);
  const sizes = settings.map((lines) => ({
    width: Math.max(...lines.map((line) => textWidth(line, TYPE_SIZE))) + 2,
    height: lines.length * TYPE_SIZE + 4,
  }));
  const around = Object.assign(new Room(raster), { taken: [...room.taken, ...others] });
  const spots = sizes.map(({ width, height }) => spotsAt(own, width, height));
  const tried = spots[0].flatMap((_, spot) => spots.map((boxes, size) => ({ box: boxes[spot], size })));
  const near = tried.find(({ box }) => around.fits(box));
  const far = near ? null : around.emptyNear({ x: (left + right) / 2, y: (top + bottom) / 2 }, sizes);
  // An enlargement is known by the box that it enlarges, and its name would hide what it is there to show.
  if (source && !near && !far) return null;
  const { box, size } = near ?? far ?? tried[tried.length - 1];
  const edge = nearestIn({ x: (box[0] + box[2]) / 2, y: (box[1] + box[3]) / 2 }, own);
  room.take(edge, box);
  const type = { "font-family": FONT, "font-size": TYPE_SIZE, "text-anchor": "middle", fill: MUTED };
  const halo = { stroke: "#fff", "stroke-width": 2.5, "stroke-linejoin": "round", "paint-order": "stroke" };
  const spans = settings[size].map((line, i) =>
    svg("tspan", { x: (box[0] + box[2]) / 2, y: box[1] + (i + 1) * TYPE_SIZE + 0.5 }, i > 0 && " ", line),
  );
  return svg("g", {}, far && lineBetween(edge, box), svg("text", { class: "inset-name", ...type, ...halo }, spans));
}

/** Each inset's frame and name; and for an enlargement, the box that it enlarges. @param {Shapes} shapes @param {Room} room */
function insetsOf({ insets }, room) {
  const frames = insets.map(({ frame }) => onPage(room.raster, frame));
  return insets.flatMap((inset, i) => [
    outline(frames[i], { class: "inset", stroke: inset.source ? INK : FRAME, "stroke-width": 0.8 }),
    inset.source && outline(onPage(room.raster, inset.source), { class: "enlarged", stroke: INK, "stroke-width": 0.8 }),
    insetName(
      room,
      inset,
      frames.filter((_, other) => other !== i),
    ),
  ]);
}

/** A dot on each place that must be seen, and is too small for its colour to be. @param {Shapes} shapes @param {Raster} raster @param {Styles} styles */
function dots({ bounds, firstCopy }, raster, { dotted, owner }) {
  /** @type {Map<number, {shape: number, x: number, y: number, size: number}>} */
  const largest = new Map();
  for (let shape = 0; dotted.size && shape < firstCopy; shape++) {
    if (!dotted.has(owner[shape + 1])) continue;
    const [left, top, right, bottom] = onPage(raster, bounds.subarray(shape * 4, shape * 4 + 4));
    const size = Math.sqrt((right - left) * (bottom - top));
    if (size >= (largest.get(owner[shape + 1])?.size ?? 0))
      largest.set(owner[shape + 1], { shape, x: (left + right) / 2, y: (top + bottom) / 2, size });
  }
  return [...largest.values()].filter(({ size }) => size < SMALLEST_PLAIN_PLACE);
}

/** In the page's pixels. @param {Atlas} atlas @param {Shapes} shapes @param {Raster} raster @param {Styles} styles */
export function annotations(atlas, shapes, raster, styles) {
  const { density } = raster;
  const room = new Room(raster);
  const isOfShapes = styles.depth === shapes.depth;
  const specks = (isOfShapes ? raster.markers : []).map(({ shape, x, y, radius }) => ({
    shape,
    x: x / density,
    y: y / density,
    r: radius / density,
  }));
  const chosen = (isOfShapes ? dots(shapes, raster, styles) : [])
    .filter((dot) => !specks.some(({ shape }) => shape === dot.shape))
    .map((dot) => ({ ...dot, r: DOT_RADIUS }));
  const rings = [...specks, ...chosen].map(({ shape, x, y, r }) => {
    room.taken.push([x - r, y - r, x + r, y + r]);
    const fill = styles.hatch[shape + 1] ? "none" : hexOf(styles.colour[shape + 1]);
    return svg("circle", { class: "marker", cx: x, cy: y, r, fill, stroke: INK, "stroke-width": 0.9 });
  });
  return svg("g", {}, rings, wordsOn(atlas, shapes, room, styles));
}

/** Insets take the spots for their names first, unless a place that must be named would then find none. @param {Atlas} atlas @param {Shapes} shapes @param {Room} room @param {Styles} styles */
function wordsOn(atlas, shapes, room, styles) {
  const unnamed = Object.assign(new Room(room.raster), { taken: [...room.taken] });
  const insets = insetsOf(shapes, room);
  if (!styles.named.size && !styles.leading.length) return insets;
  const after = names(atlas, shapes, room, styles);
  const first = after.lost > 0 && shapes.insets.length > 0 && names(atlas, shapes, unnamed, styles);
  return first && first.lost < after.lost ? [insetsOf(shapes, unnamed), first.written] : [insets, after.written];
}
