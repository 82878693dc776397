// Fills a buffer with the number of the shape under each pixel. It is done once for each position of the
// map; recolouring and hovering are then look-ups, however many shapes there are.

/** @import {Box, Shapes} from "../data/payload.js" */
/**
 * A grid point lands on the pixel (x * scale + dx, y * scale + dy). `density` pixels make one of the page's.
 * @typedef {{width: number, height: number, scale: number, dx: number, dy: number, density: number}} Frame
 */
/** @typedef {{shape: number, x: number, y: number, radius: number}} Marker */
/** @typedef {Frame & {ids: Int32Array, markers: Marker[]}} Raster */

export const NO_SHAPE = -1;
// In the page's pixels. Among many small places, a large marker would hide its neighbours.
const [MARKER_RADIUS, CROWDED_MARKER_RADIUS, CROWDED_SHAPES] = [4.5, 2.5, 150];
const MOST_SHAPES_WITH_SPECKS = 5000;
// More markers than this would hide the map that they lie on.
const MOST_MARKERS = 30;

/** West, north, east and south of each shape, in grid units. @param {Shapes} shapes */
export function shapeBounds({ x, y, ringStart, shapeStart }) {
  const bounds = new Int32Array((shapeStart.length - 1) * 4);
  for (let shape = 0; shape < shapeStart.length - 1; shape++) {
    const first = ringStart[shapeStart[shape]];
    const end = ringStart[shapeStart[shape + 1]];
    let [left, top, right, bottom] = [x[first], y[first], x[first], y[first]];
    for (let i = first + 1; i < end; i++) {
      if (x[i] < left) left = x[i];
      if (x[i] > right) right = x[i];
      if (y[i] < top) top = y[i];
      if (y[i] > bottom) bottom = y[i];
    }
    bounds.set([left, top, right, bottom], shape * 4);
  }
  return bounds;
}

/** The grid bounds of those among the first `count` shapes whose places pass a test. @param {Shapes} shapes @param {(place: number) => boolean} test @returns {Box?} */
export function extentOf({ bounds, place }, test, count = place.length) {
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (let shape = 0; shape < count; shape++) {
    if (!test(place[shape])) continue;
    for (const side of [0, 1]) box[side] = Math.min(box[side], bounds[shape * 4 + side]);
    for (const side of [2, 3]) box[side] = Math.max(box[side], bounds[shape * 4 + side]);
  }
  return box[0] === Infinity ? null : box;
}

/** A frame of this size, in the page's pixels, with a box in its middle. @param {Box} box @param {number} width @param {number} height @returns {Frame} */
export function frameAround([left, top, right, bottom], width, height, density = 2) {
  const scale = Math.min((width - 16) / (right - left), (height - 16) / (bottom - top)) * density;
  const dx = (width * density - (left + right) * scale) / 2;
  const dy = (height * density - (top + bottom) * scale) / 2;
  return { width: Math.round(width * density), height: Math.round(height * density), scale, dx, dy, density };
}

/** The pixels at which a shape's edges cross the middle of a row, in order. @param {Shapes} shapes @param {number} shape @param {Frame} frame @param {Box} box */
function crossingsOf({ x, y, ringStart, shapeStart }, shape, { width, scale, dx, dy }, box) {
  const [left, top, right, bottom] = box;
  const crossings = [];
  for (let ring = shapeStart[shape]; ring < shapeStart[shape + 1]; ring++) {
    for (let i = ringStart[ring], end = ringStart[ring + 1], j = end - 1; i < end; j = i++) {
      // Always from the upper end, so that neighbours agree on every pixel of a shared edge.
      const upper = y[i] < y[j] ? i : j;
      const lower = i + j - upper;
      const y0 = y[upper] * scale + dy;
      const y1 = y[lower] * scale + dy;
      const last = Math.min(bottom, Math.ceil(y1 - 0.5));
      for (let row = Math.max(top, Math.ceil(y0 - 0.5)); row < last; row++) {
        const at = (x[upper] + ((x[lower] - x[upper]) * (row + 0.5 - y0)) / (y1 - y0)) * scale + dx;
        crossings.push(row * width + Math.min(right, Math.max(left, Math.round(at))));
      }
    }
  }
  return new Int32Array(crossings).sort();
}

/** Fill between each pair of crossings, and count the pixels. @param {Int32Array} ids @param {number} shape @param {Int32Array} crossings */
function fillBetween(ids, shape, crossings) {
  let filled = 0;
  for (let i = 0; i < crossings.length; i += 2) {
    ids.fill(shape, crossings[i], crossings[i + 1]);
    filled += crossings[i + 1] - crossings[i];
  }
  return filled;
}

/** @param {Shapes} shapes @param {Frame} frame @returns {Raster} */
export function rasterise(shapes, frame) {
  const { width, height, scale, dx, dy, density } = frame;
  const { bounds, place } = shapes;
  const ids = new Int32Array(width * height).fill(NO_SHAPE);
  const radius = (place.length > CROWDED_SHAPES ? CROWDED_MARKER_RADIUS : MARKER_RADIUS) * density;
  const smallest = place.length <= MOST_SHAPES_WITH_SPECKS ? 0.7 * radius ** 2 : 0;
  const specks = [];
  const enlarged = new Set(place.subarray(shapes.firstCopy));
  const box = [0, 0, 0, 0];
  for (let shape = 0; shape < place.length; shape++) {
    box[0] = Math.max(0, Math.floor(bounds[shape * 4] * scale + dx));
    box[1] = Math.max(0, Math.floor(bounds[shape * 4 + 1] * scale + dy));
    box[2] = Math.min(width, Math.ceil(bounds[shape * 4 + 2] * scale + dx));
    box[3] = Math.min(height, Math.ceil(bounds[shape * 4 + 3] * scale + dy));
    if (box[0] > box[2] || box[1] > box[3]) continue;
    const filled = fillBetween(ids, shape, crossingsOf(shapes, shape, frame, box));
    const isCutOff = box[0] === 0 || box[1] === 0 || box[2] === width || box[3] === height;
    if (filled < smallest && !isCutOff && !enlarged.has(place[shape]))
      specks.push({ ...positionOf(shapes, shape, frame), shape, radius });
  }
  closeSlivers(ids, width);
  return { ...frame, ids, markers: showSpecks(ids, frame, specks) };
}

/** @param {Shapes} shapes @param {number} shape @param {Frame} frame */
function positionOf({ x, y, ringStart, shapeStart }, shape, { scale, dx, dy }) {
  const first = ringStart[shapeStart[shape]];
  return { x: x[first] * scale + dx, y: y[first] * scale + dy };
}

/** Real borders are often drawn twice, a hair apart. @param {Int32Array} ids @param {number} width */
function closeSlivers(ids, width) {
  for (let start = width; start < ids.length - width; start += width) closeSliversInRow(ids, start, width);
}

/** A row at a time, so that the browser compiles it early. @param {Int32Array} ids @param {number} start @param {number} width */
function closeSliversInRow(ids, start, width) {
  for (let i = start; i < start + width; i++) {
    if (ids[i] >= 0) continue;
    const left = ids[i - 1];
    const right = ids[i + 1];
    const above = ids[i - width];
    const below = ids[i + width];
    if (left >= 0 && right >= 0 && left !== right) ids[i] = left;
    else if (above >= 0 && below >= 0 && above !== below) ids[i] = above;
  }
}

/**
 * A few places too small to see become markers, which stand clear of each other. Of many, each only spreads over
 * the sea around it, and claims one pixel.
 * @param {Int32Array} ids @param {Frame} frame @param {Marker[]} specks
 */
function showSpecks(ids, frame, specks) {
  if (specks.length > MOST_MARKERS) {
    for (const speck of specks) fillDisc(ids, frame, speck, 3 * frame.density, 1);
    return [];
  }

  /** @type {Marker[]} */
  const markers = [];
  for (const speck of specks) {
    const { radius } = speck;
    let marker = speck;
    const isCrowded = () => markers.some(({ x, y }) => Math.hypot(x - marker.x, y - marker.y) < 2 * radius);
    for (let turn = 1; isCrowded(); turn += 0.5) {
      const reach = (turn * radius) / 5;
      marker = { ...speck, x: speck.x + reach * Math.cos(turn), y: speck.y + reach * Math.sin(turn) };
    }
    markers.push(marker);
    fillDisc(ids, frame, marker, radius, radius);
  }
  return markers;
}

/** @param {Int32Array} ids @param {Frame} frame @param {Marker} centre @param {number} overSea @param {number} overLand */
function fillDisc(ids, { width, height }, { shape, x, y }, overSea, overLand) {
  for (let row = Math.max(0, Math.floor(y - overSea)); row < Math.min(height, y + overSea); row++) {
    for (let column = Math.max(0, Math.floor(x - overSea)); column < Math.min(width, x + overSea); column++) {
      const at = row * width + column;
      if (Math.hypot(column + 0.5 - x, row + 0.5 - y) <= (ids[at] === NO_SHAPE ? overSea : overLand)) ids[at] = shape;
    }
  }
}

/** The shape at a point in the page's pixels. @param {Raster} raster @param {{x: number, y: number}} point */
export function shapeAt({ ids, width, height, density }, { x, y }) {
  const [column, row] = [Math.floor(x * density), Math.floor(y * density)];
  return column < 0 || row < 0 || column >= width || row >= height ? NO_SHAPE : ids[row * width + column];
}
