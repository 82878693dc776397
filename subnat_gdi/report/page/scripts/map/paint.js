// Turns the buffer of shape numbers into a picture: fills, hatching, borders and outlines.

import { contextOf } from "../dom.js";
import { blend, contrasting, INK_PIXEL, WHITE_PIXEL } from "./colours.js";
import { STAND_IN_HATCH, UNSTABLE_HATCH } from "./styles.js";
/** @import {Box, Shapes} from "../data/payload.js" */
/** @import {Raster} from "./raster.js" */
/** @import {Styles} from "./styles.js" */

const COAST = blend(WHITE_PIXEL, INK_PIXEL, 130);
/** @type {WeakMap<Raster, {image: ImageData, borders: number[]}>} */
const prepared = new WeakMap();

/** How strong the borders are, out of 256. They fade as units shrink, before they can drown the colours. @param {Shapes} shapes @param {Raster} raster @param {Styles} styles */
export function borderStrength({ frame, place, depth }, { scale, density }, styles) {
  if (styles.depth < depth) return 130;
  const across = (Math.sqrt(((frame[2] - frame[0]) * (frame[3] - frame[1])) / place.length) * scale) / density;
  return Math.round(Math.max(0, Math.min(110, (across - 4) * 5)));
}

/** The pixels whose right or lower neighbour is another shape's. @param {Raster} raster */
function borderPixels({ ids, width }) {
  /** @type {number[]} */
  const found = [];
  for (let start = 0; start < ids.length - width; start += width) addBordersInRow(found, ids, start, width);
  return found;
}

/** A row at a time, so that the browser compiles it early. @param {number[]} found @param {Int32Array} ids @param {number} start @param {number} width */
function addBordersInRow(found, ids, start, width) {
  for (let i = start, end = start + width - 1; i < end; i++) {
    if (ids[i] !== ids[i + 1] || ids[i] !== ids[i + width]) found.push(i);
  }
}

/** A colour can change only after a border, or at a row's end. @param {Uint32Array} pixels @param {Raster} raster @param {Styles} styles @param {number[]} borders */
function drawFills(pixels, { ids, width }, { colour }, borders) {
  const lastRow = ids.length - width;
  for (let start = 0, n = 0; start < lastRow;) {
    const rowEnd = start - (start % width) + width;
    const end = n < borders.length && borders[n] < rowEnd ? borders[n++] + 1 : rowEnd;
    pixels.fill(colour[ids[start] + 1], start, end);
    start = end;
  }
  for (let i = lastRow; i < ids.length; i++) pixels[i] = colour[ids[i] + 1];
}

/** Only the pixels that a stroke can cross are visited. @param {Uint32Array} pixels @param {Raster} raster @param {Styles} styles */
function drawHatching(pixels, { ids, width, height, density }, { hatch, colour }) {
  const period = Math.round(6 * density);
  const stroke = Math.max(1, Math.round(1.2 * density));
  const inked = colour.map((fill) => blend(fill, contrasting(fill), 170));
  const dot = (/** @type {number} */ kind, /** @type {number} */ row, /** @type {number} */ shift) => {
    for (let i = row * width + (shift % period), end = (row + 1) * width; i < end; i += period) {
      if (hatch[ids[i] + 1] & kind) pixels[i] = inked[ids[i] + 1];
    }
  };
  for (let row = 0; row < height; row++) {
    for (let across = 0; across < stroke; across++) {
      dot(UNSTABLE_HATCH, row, across + period - (row % period));
      dot(STAND_IN_HATCH, row, across + period - ((height - row) % period));
    }
  }
}

/** @param {Uint32Array} pixels @param {Raster} raster @param {Styles} styles @param {number[]} borders @param {number} strength */
function drawBorders(pixels, { ids, width, density }, { owner, upper, colour }, borders, strength) {
  const darken = (/** @type {number} */ i, /** @type {number} */ share) => {
    const fill = colour[ids[i] + 1];
    pixels[i] = blend(fill, contrasting(fill), share);
  };
  const upperBorders = [];
  for (let n = 0; n < borders.length; n++) {
    const i = borders[n];
    const own = ids[i] + 1;
    const right = ids[i + 1] + 1;
    const down = ids[i + width] + 1;
    if (!own || !right || !down) pixels[i] = COAST;
    else if (upper[own] !== upper[right] || upper[own] !== upper[down]) upperBorders.push(i);
    else if (strength && (owner[own] !== owner[right] || owner[own] !== owner[down])) darken(i, strength);
  }
  for (const i of widened(upperBorders, width, density)) darken(i, 160);
}

/**
 * On a dense screen, a line of single pixels is too faint.
 * @param {number[]} line @param {number} width @param {number} density
 */
function widened(line, width, density) {
  return density < 1.5 ? line : line.flatMap((i) => [i, i + 1, i + width]);
}

/** @param {Uint32Array} pixels @param {Raster} raster @param {Styles} styles @param {number[]} borders */
function drawOutlines(pixels, { ids, width, density }, { outline }, borders) {
  const reach = Math.max(1, Math.round(0.55 * density));
  for (let n = 0; n < borders.length; n++) {
    const i = borders[n];
    const own = outline[ids[i] + 1];
    if (own === outline[ids[i + 1] + 1] && own === outline[ids[i + width] + 1]) continue;
    const column = i % width;
    for (let start = i - reach * width; start <= i + reach * width; start += width) {
      if (start >= 0)
        pixels.fill(INK_PIXEL, start - Math.min(reach, column), start + Math.min(reach + 1, width - column));
    }
  }
}

/** @param {HTMLCanvasElement} canvas @param {Shapes} shapes @param {Raster} raster @param {Styles} styles */
export function paint(canvas, shapes, raster, styles) {
  const { width, height } = raster;
  const { image, borders } = prepared.get(raster) ?? {
    image: new ImageData(width, height),
    borders: borderPixels(raster),
  };
  prepared.set(raster, { image, borders });
  const pixels = new Uint32Array(image.data.buffer);
  drawFills(pixels, raster, styles, borders);
  if (styles.used.hatches) drawHatching(pixels, raster, styles);
  drawBorders(pixels, raster, styles, borders, borderStrength(shapes, raster, styles));
  if (styles.used.flag) drawOutlines(pixels, raster, styles, borders);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  contextOf(canvas).putImageData(image, 0, 0);
}

/** Ring a place, which lies within a box of the grid. @param {HTMLCanvasElement} canvas @param {Raster} raster @param {Box} box @param {(shape: number) => boolean} isInside */
export function ring(canvas, { ids, width, height, scale, dx, dy, density }, box, isInside) {
  const margin = 20 * density;
  const [left, top] = [box[0] * scale + dx, box[1] * scale + dy].map((edge) => Math.max(1, Math.floor(edge - margin)));
  const right = Math.min(width - 1, box[2] * scale + dx + margin);
  const bottom = Math.min(height - 1, box[3] * scale + dy + margin);
  const neighbours = [-1, 1, -width, width];
  const edge = [];
  for (let row = top; row < bottom; row++) {
    for (let i = row * width + left; i < row * width + right; i++) {
      if (isInside(ids[i]) && neighbours.some((step) => !isInside(ids[i + step]))) edge.push(i);
    }
  }
  const context = contextOf(canvas);
  for (const [colour, thickness] of Object.entries({ "#fff": 3.5, "#0b57d0": 1.8 })) {
    const size = thickness * density;
    context.fillStyle = colour;
    for (const i of edge)
      context.fillRect((i % width) + 0.5 - size / 2, Math.floor(i / width) + 0.5 - size / 2, size, size);
  }
}
