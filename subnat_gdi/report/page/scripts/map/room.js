// Finds room on a map for words: on their own place, or in empty space with a line to what they name.

import { svg } from "../dom.js";
import { INK } from "./colours.js";
import { NO_SHAPE } from "./raster.js";
/** @import {Box} from "../data/payload.js" */
/** @import {Raster} from "./raster.js" */
/** @typedef {{x: number, y: number}} Point */

// In the page's pixels.
const [NEAREST, FURTHEST, CLEARANCE, STEP] = [12, 260, 5, 3];
const DIRECTIONS = 24;

/** @param {Box} a @param {Box} b */
export const overlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

/** The point of a box that is nearest to another. @param {Point} point @param {Box} box */
export const nearestIn = ({ x, y }, [left, top, right, bottom]) => ({
  x: Math.max(left, Math.min(right, x)),
  y: Math.max(top, Math.min(bottom, y)),
});

/** From -1 to 1: how far a box is set off from the end of a line that runs this way. @param {number} way */
const outwards = (way) => Math.max(-1, Math.min(1, 2 * way));

/** Small boxes along a line, from just beyond any dot at its start. @param {Point} from @param {Point} to */
function stepsAlong(from, to) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  return Array.from({ length: Math.max(0, (length - NEAREST) / STEP) }, (_, i) => {
    const share = (NEAREST + i * STEP) / length;
    const [x, y] = [from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)];
    return [x - STEP / 2, y - STEP / 2, x + STEP / 2, y + STEP / 2];
  });
}

/** @param {Point} from @param {Box} box */
export function lineBetween(from, box) {
  const to = nearestIn(from, box);
  const ends = { x1: from.x, y1: from.y, x2: to.x, y2: to.y };
  return [
    svg("line", { ...ends, stroke: "#fff", "stroke-width": 2.2, opacity: 0.8 }),
    svg("line", { ...ends, stroke: INK, "stroke-width": 0.8 }),
  ];
}

export class Room {
  /** @param {Raster} raster */
  constructor(raster) {
    this.raster = raster;
    /** What no words may cover. @type {Box[]} */
    this.taken = [];
    /** The places that lines lead to, which no other line may pass. @type {Point[]} */
    this.targets = [];
  }

  /** Whether a box is on the map and free, and lies only on the sea or on shapes that pass a test. @param {Box} box @param {(shape: number) => boolean} isOwn */
  fits(box, isOwn = () => false) {
    const { ids, width, height, density } = this.raster;
    const [left, top, right, bottom] = box.map((edge) => Math.round(edge * density));
    if (left < 0 || top < 0 || right >= width || bottom >= height) return false;
    for (let row = top + 2; row < bottom; row += 3) {
      for (let i = row * width + left; i <= row * width + right; i += 3) {
        if (ids[i] !== NO_SHAPE && !isOwn(ids[i])) return false;
      }
    }
    return !this.taken.some((other) => overlap(box, other));
  }

  /** @param {Point} from @param {Point} to */
  passesATarget(from, to) {
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    return this.targets.some((target) => {
      const along = ((target.x - from.x) * dx + (target.y - from.y) * dy) / (dx * dx + dy * dy);
      const distance = Math.hypot(from.x + along * dx - target.x, from.y + along * dy - target.y);
      return along > 0 && along < 1 && distance < CLEARANCE;
    });
  }

  /** Keep later words off a box, and off the line that leads to it. @param {Point} from @param {Box} box */
  take(from, box) {
    this.taken.push(box, ...stepsAlong(from, nearestIn(from, box)));
  }

  /** The nearest empty box of any of these sizes that a line from a point can reach, and which size it is. @param {Point} from @param {{width: number, height: number}[]} sizes */
  emptyNear(from, sizes) {
    for (let reach = NEAREST; reach <= FURTHEST; reach += 6) {
      for (const [size, { width, height }] of sizes.entries()) {
        for (let turn = 0; turn < DIRECTIONS; turn++) {
          const [across, down] = [Math.cos, Math.sin].map((part) => part((2 * Math.PI * turn) / DIRECTIONS));
          const left = from.x + across * reach + (width / 2) * (outwards(across) - 1);
          const top = from.y + down * reach + (height / 2) * (outwards(down) - 1);
          const box = [left, top, left + width, top + height];
          if (this.fits(box) && this.isOpen(from, nearestIn(from, box))) return { box, size };
        }
      }
    }
    return null;
  }

  /** Whether a line passes no place that another leads to, and crosses no words or other line. @param {Point} from @param {Point} to */
  isOpen(from, to) {
    const isCrossed = (/** @type {Box} */ step) => this.taken.some((other) => overlap(step, other));
    return !this.passesATarget(from, to) && !stepsAlong(from, to).some(isCrossed);
  }
}
