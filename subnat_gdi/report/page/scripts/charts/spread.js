// An average against the spread of its parts.

import { el, isolated, svg } from "../dom.js";
import { isUnstable, ratioText } from "../facts.js";
import { Axis, GREY } from "./axis.js";
import { chart, rowChart } from "./rows.js";
/** @import {Atlas} from "../data/atlas.js" */
/** @import {Measure} from "../data/payload.js" */
/** @import {Words} from "../words.js" */
/** @typedef {{atlas: Atlas, words: Words, measure: Measure}} Source */
/** `text` is a function, since of thousands of parts few are shown. @typedef {{name: string, text: () => string, ratio: number, low: number, high: number, firm: boolean, solid: boolean}} Part */

const MOST_NAMED_ROWS = 14;
const MOST_OF_A_KIND = 80;

/** @param {Source} source @param {number} cell @param {string} name @param {Set<number>?} marked @returns {Part} */
export function partOf(source, cell, name, marked = null) {
  const { measure } = source;
  const [ratio, low, high] = ["ratio", "low", "high"].map((column) => measure.value(column, cell));
  const firm = !isUnstable(measure, cell);
  const solid = marked ? marked.has(cell) : firm && measure.value("side", cell) !== 0;
  return { name, text: () => ratioText(source, cell), ratio, low, high, firm, solid };
}

/** The places of a depth that lie in a cell's place. @param {Source} source @param {number} cell @param {number} depth @param {Set<number>?} marked */
export function placeParts(source, cell, depth, marked = null) {
  const { atlas } = source;
  const cells = atlas.cellsOf(atlas.year[cell], atlas.group[cell]);
  return atlas.inside(atlas.place[cell], depth).map((place) => partOf(source, cells[place], atlas.name(place), marked));
}

/** Of many parts, an even sample of each kind, so that a small minority is shown whole. @param {Part[]} sorted */
function thinned(sorted) {
  const kinds = Map.groupBy(sorted, ({ solid, ratio }) => solid && Math.sign(ratio - 1));
  const kept = new Set();
  for (const parts of kinds.values()) {
    for (let i = 0; i < MOST_OF_A_KIND; i++)
      kept.add(parts[Math.round((i * (parts.length - 1)) / (MOST_OF_A_KIND - 1))]);
  }
  return sorted.filter((part) => kept.has(part));
}

/** @param {Source} source @param {Axis} axis @param {Part} part @param {string} y @param {boolean} isSmall */
function marksOf({ atlas, measure }, axis, { name, text, ratio, low, high, solid }, y, isSmall) {
  const colour = solid ? atlas.about.colours[measure.about.behind[ratio < 1 ? 0 : 1]] : GREY;
  const line = { y1: y, y2: y, "stroke-width": isSmall ? 1 : 1.5, opacity: isSmall ? 0.4 : 0.8 };
  const dot = { cy: y, r: isSmall ? 2 : 4, fill: solid ? colour : "#fff", "stroke-width": isSmall ? 0.7 : 1.2 };
  const title = svg("title", {}, atlas.words.say("page.labelled", { label: name, text: text() }));
  return svg(
    "g",
    { class: "part" },
    title,
    axis.line(low, Number.isNaN(high) ? axis.high : high, colour, line),
    axis.dot(ratio, colour, dot),
  );
}

/** Too many parts to name: only the two ends are. @param {Source} source @param {Axis} axis @param {Part[]} parts @param {SVGElement | false} averageLine */
function cloud(source, axis, parts, averageLine) {
  const marks = parts.map((part, i) => marksOf(source, axis, part, `${2 + (96 * i) / (parts.length - 1)}%`, true));
  const [first, last] = [parts[0], parts[parts.length - 1]].map(({ name, text }) =>
    el("p", { class: "end" }, isolated(name), " ", el("b", {}, text())),
  );
  const picture = svg("svg", { "aria-hidden": "true" }, axis.backdrop(), averageLine, marks);
  return el("div", { class: "cloud", dir: "ltr" }, axis.labels(source.words), first, picture, last);
}

/** @param {Source} source @param {Part[]} allParts @param {number} cell The average's. @param {string} solidMeans A sentence. */
export function spreadChart(source, allParts, cell, solidMeans, title = "") {
  const { words, measure } = source;
  const sorted = allParts.filter(({ ratio }) => !Number.isNaN(ratio)).sort((a, b) => a.ratio - b.ratio);
  if (!sorted.length) return null;
  const parts = thinned(sorted);
  const average = measure.value("ratio", cell);
  // Unstable extremes sit at the edge, rather than squeezing everything else.
  const firm = parts.filter((part) => part.firm);
  const axis = new Axis([...(firm.length ? firm : parts).map(({ ratio }) => ratio), average], measure.about);
  const averageLine = () => !Number.isNaN(average) && axis.rule(average, "average");
  const row = (/** @type {Part} */ part) => ({
    name: part.name,
    text: part.text(),
    marks: [averageLine(), marksOf(source, axis, part, "50%", false)],
  });
  const picture =
    parts.length > MOST_NAMED_ROWS ? cloud(source, axis, parts, averageLine()) : rowChart(words, axis, parts.map(row));
  const caption = [
    !Number.isNaN(average) && words.say("page.chart.average", { ratio: ratioText(source, cell) }),
    words.say("page.chart.band"),
    parts.some(({ low }) => !Number.isNaN(low)) && words.say("page.chart.intervals"),
    solidMeans,
    parts.length < sorted.length && words.say("page.chart.sample", { shown: parts.length, total: sorted.length }),
  ];
  return chart(title, picture, caption.filter(Boolean).join(" "), "h4");
}
