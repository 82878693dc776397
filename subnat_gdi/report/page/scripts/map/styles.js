// How each shape is to look. In every array, entry 0 is the sea, so shape s is at s + 1.

import { NONE } from "../data/atlas.js";
import { blend, pixelOf, WHITE_PIXEL } from "./colours.js";
/** @import {Atlas} from "../data/atlas.js" */
/** @import {Shapes} from "../data/payload.js" */
/** @import {View} from "../data/view.js" */
/**
 * @typedef {object} Styles
 * @property {number} depth The level that is drawn.
 * @property {Int32Array} owner The place that a shape is drawn as part of.
 * @property {Int32Array} upper The place a level above, whose border is stronger.
 * @property {Int32Array} outline The flagged place that holds it.
 * @property {Uint32Array} colour
 * @property {Uint8Array} hatch
 * @property {Set<number>} named The places that are to be labelled, if there is room.
 * @property {boolean} namesAll Whether they are so few that each is labelled, beside it if need be.
 * @property {number[]} leading The places that are labelled first, and in bold.
 * @property {Map<number, string>} figures What is written under their names.
 * @property {Set<number>} dotted The places that get a dot if they are small.
 * @property {{classes: Set<number>, hatches: number, flag: boolean}} used What the legend must explain.
 */

export const UNSTABLE_HATCH = 1;
export const STAND_IN_HATCH = 2;
const FADING = 215;
const [FEW_PLACES, MOST_NAMED] = [16, 120];

/** Styles with their borders, and no colours yet. @param {Atlas} atlas @param {Shapes} shapes @param {number} depth @returns {Styles} */
export function blankStyles(atlas, shapes, depth) {
  const count = shapes.place.length + 1;
  const holders = (/** @type {number} */ level) =>
    atlas.remember(`holders ${level}`, () => {
      const ancestors = atlas.ancestors(level);
      const found = new Int32Array(count).fill(NONE);
      // A polygon with no row and no known parent stands for itself.
      shapes.place.forEach((place, shape) => (found[shape + 1] = ancestors[place] === NONE ? place : ancestors[place]));
      return found;
    });
  return {
    depth,
    owner: holders(depth),
    upper: holders(Math.max(depth - 1, 0)),
    outline: new Int32Array(count).fill(NONE),
    colour: new Uint32Array(count),
    hatch: new Uint8Array(count),
    named: new Set(),
    namesAll: false,
    leading: [],
    figures: new Map(),
    dotted: new Set(),
    used: { classes: new Set(), hatches: 0, flag: false },
  };
}

/** @param {View} view @param {Shapes} shapes */
export function viewStyles(view, shapes) {
  const { atlas, cells, classes, state, marked } = view;
  const styles = blankStyles(atlas, shapes, Math.min(view.depth, shapes.depth));
  const palette = [atlas.about.colours.none, ...view.scale.colours].map(pixelOf);
  const focused = atlas.ancestors(atlas.depth[state.focus]);
  const outlined = flaggedHolders(view, styles.depth);
  const hatchOf = hatching(view);
  const isUsed = new Uint8Array(palette.length);
  for (let at = 1; at < styles.owner.length; at++) {
    const owner = styles.owner[at];
    const cell = cells[owner];
    const shade = cell === NONE ? NONE : classes[cell];
    const inFocus = focused[shapes.place[at - 1]] === state.focus;
    styles.colour[at] = palette[shade + 1];
    if (inFocus) styles.outline[at] = outlined[owner];
    if (!inFocus || (marked && shade !== NONE && !marked.has(cell))) {
      styles.colour[at] = blend(palette[shade + 1], WHITE_PIXEL, FADING);
      continue;
    }
    isUsed[shade + 1] = 1;
    if (shade !== NONE) styles.used.hatches |= styles.hatch[at] = hatchOf(cell);
    if (styles.named.size <= MOST_NAMED) styles.named.add(owner);
  }
  isUsed.forEach((used, i) => used && styles.used.classes.add(i - 1));
  styles.used.flag = styles.outline.some((place) => place !== NONE);
  chooseNames(view, styles);
  return styles;
}

/** The story's places lead on the map that it is about. Of many others, none is named. @param {View} view @param {Styles} styles */
function chooseNames({ atlas, isOpening, marked }, styles) {
  const { named, namedFigures, namesOnlyThese } = atlas.about;
  if (namesOnlyThese || (isOpening && !marked))
    styles.leading = named.filter((place) => atlas.depth[place] === styles.depth);
  if (isOpening) styles.figures = new Map(named.map((place, i) => [place, namedFigures[i]]));
  if (namesOnlyThese || styles.named.size > MOST_NAMED) styles.named.clear();
  styles.namesAll = styles.named.size <= FEW_PLACES;
}

/** @param {View} view */
function hatching({ measure }) {
  const isShaky = measure.about.labels.stability.map((grade) => ["unstable", "undefined"].includes(grade));
  const [grades, borrowed] = ["stability", "stand_in"].map((name) => measure.integers(name));
  return (/** @type {number} */ cell) =>
    (isShaky[grades[cell]] ? UNSTABLE_HATCH : 0) | (borrowed[cell] * STAND_IN_HATCH);
}

/** For each place, the lowest flagged place that holds it. The whole map is never outlined. @param {View} view @param {number} depth */
function flaggedHolders({ atlas, measure, cells }, depth) {
  const holders = new Int32Array(cells.length).fill(NONE);
  if (!measure.has("flag")) return holders;
  const flags = measure.integers("flag");
  for (let place = atlas.root + 1; place < cells.length; place++) {
    if (atlas.depth[place] <= depth && flags[cells[place]] >= 0) holders[place] = place;
    else holders[place] = holders[atlas.parent[place]];
  }
  return holders;
}
