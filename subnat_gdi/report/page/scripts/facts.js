// One cell's figures in words, for the tooltip, the panel, the charts and the table.

import { NATION } from "./data/atlas.js";
import { el, isolated } from "./dom.js";
import { capitalised, NO_FIGURE } from "./words.js";
/** @import {Atlas} from "./data/atlas.js" */
/** @import {Measure, Side} from "./data/payload.js" */
/** @import {View} from "./data/view.js" */
/** @import {Words} from "./words.js" */
/** @typedef {[label: string, text: string]} Fact */

export const SIDES = /** @type {const} */ (["female", "male"]);

/** A ratio as it is printed, and its decimals. @param {Measure} measure @param {number} cell @returns {[number, number]} */
export const shownRatio = (measure, cell) => measure.about.edgeRatios[cell] ?? [measure.value("ratio", cell), 3];

/** @param {View} view */
export const ratioName = ({ words, measure }) => words.say(`page.figure.${measure.about.kind}`);

/** @param {{words: Words, measure: Measure}} view @param {number} cell */
export const ratioText = ({ words, measure }, cell) => words.number(...shownRatio(measure, cell));

/** @param {Measure} measure @param {number} cell */
export const isUnstable = (measure, cell) => measure.label("stability", cell) === "unstable";

/** @param {View} view @param {Side} side */
export function sideName({ atlas, words, measure }, side) {
  const name = capitalised(atlas.about.sides[side]);
  return measure.about.kind === "gdi" ? words.say("page.hdi_of", { side: atlas.about.sides[side] }) : name;
}

/** @param {View} view @param {Side} side @param {number} cell */
export function valueText({ words, measure }, side, cell) {
  const { unit, decimals } = measure.about;
  const number = words.number(measure.value(side, cell), decimals);
  if (!unit || number === NO_FIGURE) return number;
  return unit === "%" ? words.say("number.percent", { number }) : `${number} ${unit}`;
}

/** @param {View} view @param {number} cell */
export function intervalText({ words, measure }, cell) {
  const [low, high] = ["low", "high"].map((limit) => words.number(measure.value(limit, cell), 3));
  if (low === NO_FIGURE) return "";
  return high === NO_FIGURE ? words.say("page.or_more", { low }) : words.say("page.range", { low, high });
}

/** Who is behind, going by the ratio. @param {View} view @param {number} cell */
export function gapText({ atlas, words, measure }, cell) {
  const position = measure.value("side", cell);
  if (Number.isNaN(position)) return "";
  if (position === 0) return words.say(measure.value("low_level", cell) ? "page.low_parity" : "name.parity");
  return words.say("name.behind", { people: atlas.about.people[measure.about.behind[(position + 1) / 2]] });
}

/** @param {View} view @param {number} cell */
export const gradeText = ({ words, measure }, cell) =>
  capitalised(words.say(`name.grade.${measure.label("stability", cell) || "missing"}`));

/** @param {View} view @param {number} cell */
export function rankText({ words, measure }, cell) {
  const [rank, low, high] = ["rank", "rank_low", "rank_high"].map((name) => measure.value(name, cell));
  if (Number.isNaN(low)) return words.number(rank);
  return low === high ? words.number(low) : words.say("page.range", { low, high });
}

/** @param {Measure} measure @param {number} cell */
export const peopleAffected = (measure, cell) =>
  measure.value("people_digits", cell) * 10 ** measure.value("people_exponent", cell);

/** @param {View} view */
const dimensionShown = ({ measure, state }) => measure.about.dimensions.find(({ key }) => key === state.view);

/**
 * What the view colours by, where that is not among the usual figures.
 * @param {View} view
 * @returns {{title: string, decimals?: number, get: (cell: number) => number | string}?}
 */
export function viewedFigure(view) {
  const { measure, state, scale, words } = view;
  const { decimals } = measure.about;
  const dimension = dimensionShown(view);
  if (dimension) {
    const title = words.say("page.dimension_ratio", { dimension: dimension.label });
    return { title, decimals: 3, get: (cell) => measure.value(dimension.key, cell) };
  }
  if (state.view === "people") return { title: scale.title, decimals: 0, get: (cell) => peopleAffected(measure, cell) };
  if (state.view === "gap") {
    const gap = (/** @type {number} */ cell) =>
      measure.value("female", cell) - measure.value("male", cell) + measure.value("gap_rounding", cell);
    return { title: scale.name, decimals, get: (cell) => Number(gap(cell).toFixed(decimals)) };
  }
  if (["ratio", "level", "stability", ...SIDES].includes(state.view)) return null;
  return { title: scale.name, get: (cell) => scale.labels[view.classes[cell]] ?? "" };
}

/** @param {View} view @param {number} cell @returns {Fact[]} */
export function facts(view, cell) {
  const { measure, words } = view;
  /** @type {Fact[]} */
  const found =
    measure.about.kind === "index"
      ? measure.about.parts.map(({ key, label }) => [label, words.number(measure.value(key, cell), 3)])
      : SIDES.map((side) => [sideName(view, side), valueText(view, side, cell)]);
  found.push([ratioName(view), ratioText(view, cell)], [words.say("page.interval"), intervalText(view, cell)]);
  const viewed = viewedFigure(view);
  if (viewed) {
    const value = viewed.get(cell);
    found.push([viewed.title, typeof value === "number" ? words.number(value, viewed.decimals) : value]);
  }
  return found;
}

/** Leaves out the facts with nothing to say. @param {Fact[]} found */
export function factList(found) {
  const rows = found
    .filter(([, text]) => text)
    .map(([label, text]) => [el("dt", {}, isolated(label)), el("dd", {}, text)]);
  return el("dl", { class: "facts" }, rows);
}

/** @param {Atlas} atlas @param {number} place @param {"strong" | "span" | "h3"} tag */
export function placeHeading(atlas, place, tag) {
  const parent = atlas.parent[place];
  const within = parent > NATION && el("small", {}, " ", isolated(atlas.name(parent)));
  return el(tag, { class: "place" }, isolated(atlas.name(place)), within);
}

/** Who is behind in what the map is coloured by. @param {View} view @param {number} cell */
export function gapLine(view, cell) {
  const { atlas, words, scale, state } = view;
  if (state.view === "ratio" || !scale.behind.length) return el("p", { class: "gap" }, gapText(view, cell));
  const side = scale.behind[view.classes[cell]];
  const text = side ? words.say("name.behind", { people: atlas.about.people[side] }) : scale.middle;
  return side !== undefined && el("p", { class: "gap" }, words.say("page.labelled", { label: scale.name, text }));
}

/** @param {View} view @param {number} place */
export function gradeLine(view, place) {
  const { atlas, measure, words } = view;
  const cell = view.cells[place];
  if (place >= atlas.about.firstUnjoined) return el("p", { class: "grade" }, words.say("page.no_row"));
  if (!measure.value("given", cell)) return el("p", { class: "grade" }, words.say("page.no_data"));
  const verdict = measure.label("flag", cell);
  const flag = verdict && el("b", { class: "flagged" }, words.say("page.flagged", { verdict }));
  return el(
    "p",
    { class: "grade" },
    el("b", {}, words.say("page.sentence", { text: gradeText(view, cell) })),
    " ",
    measure.label("reason", cell),
    flag,
  );
}

/** @param {View} view @param {number} place */
export function tooltipContent(view, place) {
  const cell = view.cells[place];
  const figures = view.measure.value("given", cell) > 0 && factList(facts(view, cell));
  return [placeHeading(view.atlas, place, "strong"), gapLine(view, cell), figures, gradeLine(view, place)];
}
