// The names on a map. None lies on another place: one that does not fit its own place is left out or, if it
// must be shown, is written in the nearest empty space, with a line to its place.

import { contextOf, el, svg } from "../dom.js";
import { blend, hexOf, INK, isDark, WHITE_PIXEL } from "./colours.js";
import { lineBetween } from "./room.js";
/** @import {Atlas} from "../data/atlas.js" */
/** @import {Box, Shapes} from "../data/payload.js" */
/** @import {Raster} from "./raster.js" */
/** @import {Room} from "./room.js" */
/** @import {Styles} from "./styles.js" */
/** The middle of one of a place's rows of pixels, and the room there. @typedef {{place: number, x: number, y: number, room: number, colour: number}} Run */
/** `runs` are its place's best. @typedef {{name: string, figure: string, weight: number, runs: Run[]}} Label */

export const FONT = 'system-ui, "Segoe UI", Roboto, sans-serif';
const NAME_SIZE = 11;
const [LINE, SPACE_BESIDE] = [12, 7];
const [PLAIN, BOLD] = [400, 700];
// Beside the story's places, a few names that happen to be short would seem to have been chosen too.
const LEAST_SHARE_NAMED = 1 / 3;
const RUNS_TRIED = 12;
// A dot at the end of a line would hide a narrower place.
const SMALLEST_DOTTED = 10;
// A copy that is cut to its inset may be little larger than the place itself.
const LEAST_ENLARGEMENT = 3;
const ruler = contextOf(el("canvas"));

/** @param {string} text @param {number} size */
export function textWidth(text, size, weight = 400) {
  ruler.font = `${weight} ${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

/** Each named place's runs of pixels, on every other row of the page. Its enlarged copy, if in sight, stands for it. @param {Shapes} shapes @param {Raster} raster @param {Styles} styles */
function runsOf({ firstCopy }, { ids, width, height, density }, { owner, named, leading, colour }) {
  /** @type {Map<number, Run[][]>} */
  const runs = new Map([...leading, ...named].map((place) => [place, [[], []]]));
  const addRow = (/** @type {number} */ row) => {
    const own = ids.subarray(row * width, (row + 1) * width);
    for (let start = 0, column = 1; column <= width; column++) {
      const at = own[start] + 1;
      if (column < width && (own[column] === own[start] || owner[own[column] + 1] === owner[at])) continue;
      const [place, x, room] = [owner[at], (start + column) / 2 / density, (column - start) / density];
      runs.get(place)?.[Number(at > firstCopy)].push({ place, x, y: row / density, room, colour: colour[at] });
      start = column;
    }
  };
  for (let row = 0; row < height; row += Math.round(2 * density)) addRow(row);
  const area = (/** @type {Run[]} */ own) => own.reduce((sum, { room }) => sum + room, 0);
  return [...runs.values()]
    .map(([own, copy]) => (area(copy) > LEAST_ENLARGEMENT * area(own) ? copy : own))
    .filter((own) => own.length);
}

/** The runs that are wide and near the place's centre, best first. @param {Run[]} runs */
function bestRuns(runs) {
  const area = runs.reduce((sum, { room }) => sum + room, 0);
  const centre = (/** @type {"x" | "y"} */ axis) => runs.reduce((sum, run) => sum + run[axis] * run.room, 0) / area;
  const [x, y] = [centre("x"), centre("y")];
  const merit = (/** @type {Run} */ run) => Math.min(run.room, 90) - 1.5 * Math.hypot(run.x - x, run.y - y);
  return runs.sort((a, b) => merit(b) - merit(a)).slice(0, RUNS_TRIED);
}

/** The ways to set a name, the fewest lines first: whole, and in two even lines. @param {string} name @param {number} size */
export function settingsOf(name, size) {
  const words = name.split(" ");
  const halves = words.slice(1).map((_, i) => [words.slice(0, i + 1).join(" "), words.slice(i + 1).join(" ")]);
  const width = (/** @type {string[]} */ lines) => Math.max(...lines.map((line) => textWidth(line, size)));
  return [[name], ...halves.sort((a, b) => width(a) - width(b)).slice(0, 1)];
}

/** @param {string[]} lines @param {number} weight */
const sizeOf = (lines, weight, space = 2) => ({
  width: Math.max(...lines.map((line) => textWidth(line, NAME_SIZE, weight))) + space,
  height: lines.length * LINE,
});

/** @param {Label} label @param {string[]} lines @param {Box} box @param {Record<string, string | number>} inks */
function writing({ figure, weight }, lines, [left, top, right], inks) {
  const at = (/** @type {number} */ line) => ({
    x: ((left + right) / 2).toFixed(1),
    y: (top + (line + 1) * LINE - 2).toFixed(1),
  });
  const spans = lines.map((line, i) => svg("tspan", at(i), i > 0 && " ", line));
  return svg(
    "g",
    { ...inks, "font-weight": weight },
    svg("text", { class: "name" }, spans),
    figure && svg("text", { class: "figure", ...at(lines.length) }, figure),
  );
}

/** @param {Label} label @param {Room} room @param {Styles} styles */
function nameWithin(label, room, { owner }) {
  const { place, colour } = label.runs[0];
  const { width, height } = sizeOf([label.name, label.figure].filter(Boolean), label.weight);
  const box = label.runs
    .filter((run) => run.room >= 0.8 * width)
    .map(({ x, y }) => [x - width / 2, y - height / 2, x + width / 2, y + height / 2])
    .find((tried) => room.fits(tried, (shape) => owner[shape + 1] === place));
  if (!box) return null;
  room.taken.push(box);
  const inks = isDark(colour)
    ? { fill: "#fff", stroke: hexOf(colour) }
    : { fill: INK, stroke: hexOf(blend(colour, WHITE_PIXEL, 70)) };
  return writing(label, [label.name], box, inks);
}

/** On one line or two, whichever can stand nearer. @param {Label} label @param {Room} room */
function nameBeside(label, room) {
  const [run] = label.runs;
  const settings = settingsOf(label.name, NAME_SIZE);
  const sizes = settings.map((lines) => sizeOf([...lines, label.figure].filter(Boolean), label.weight, SPACE_BESIDE));
  const found = room.emptyNear(run, sizes);
  if (!found) return null;
  room.take(run, found.box);
  const dot = { cx: run.x, cy: run.y, r: 1.5, fill: INK, stroke: "#fff", "stroke-width": 1.6 };
  const text = writing(label, settings[found.size], found.box, { fill: INK, stroke: "#fff" });
  return svg("g", {}, lineBetween(run, found.box), run.room > SMALLEST_DOTTED && svg("circle", dot), text);
}

/** The names, and how many of the leading ones found no room. @param {Atlas} atlas @param {Shapes} shapes @param {Room} room @param {Styles} styles */
export function names(atlas, shapes, room, styles) {
  const labels = runsOf(shapes, room.raster, styles).map((runs) => {
    const { place } = runs[0];
    const weight = styles.leading.includes(place) ? BOLD : PLAIN;
    return {
      name: atlas.name(place),
      figure: weight === BOLD ? (styles.figures.get(place) ?? "") : "",
      weight,
      runs: bestRuns(runs),
    };
  });
  const leading = labels.filter(({ weight }) => weight === BOLD);
  room.targets = leading.map(({ runs }) => runs[0]);
  const first = leading.map((label) => nameWithin(label, room, styles) ?? nameBeside(label, room));
  const others = labels
    .filter(({ name, weight }) => weight === PLAIN && !shapes.insets.some((inset) => inset.name === name))
    .map((label) => nameWithin(label, room, styles) ?? (styles.namesAll && nameBeside(label, room)));
  const areEnough = !leading.length || others.filter(Boolean).length >= LEAST_SHARE_NAMED * others.length;
  const type = { "font-family": FONT, "font-size": NAME_SIZE, "text-anchor": "middle" };
  const halo = { "stroke-width": 2.5, "stroke-linejoin": "round", "paint-order": "stroke" };
  const lost = first.filter((one) => !one).length;
  return { written: svg("g", { class: "names", ...type, ...halo }, first, areEnough && others), lost };
}
