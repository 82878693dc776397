// One cell's figures in words, for the tooltip, the panel, the charts and the table.

import { NATION } from "./data/atlas.js";
import {
  armOf,
  changeFigures,
  DOUBLE,
  gapFigure,
  isUnstable,
  leadFigure,
  quoted,
  ratioFigure,
  sideFigure,
  SIDES,
} from "./data/figures.js";
import { el, isolated } from "./dom.js";
import { capitalised, NO_FIGURE } from "./words.js";
/** @import {Atlas} from "./data/atlas.js" */
/** @import {Figure} from "./data/figures.js" */
/** @import {Measure} from "./data/payload.js" */
/** @import {View} from "./data/view.js" */
/** @typedef {[label: string, text: string]} Fact */

const SIGN = /[+−-]/;
// A tooltip speaks of a grade only where it is a warning.
const QUIET_GRADES = ["", "stable", "unassessed"];

/** @param {View} view @param {number} cell */
function intervalText(view, cell) {
  const { words } = view;
  const [low, high] = (ratioFigure(view).limits?.(cell) ?? [NaN]).map((limit) => words.number(limit, 3));
  if (low === NO_FIGURE) return "";
  return high === NO_FIGURE ? words.say("page.or_more", { low }) : words.say("page.range", { low, high });
}

/** On which side of the band a cell lies, in words. @param {View} view @param {number} cell */
export function sideText({ words, measure }, cell) {
  if (measure.value("side", cell) !== 0) return armOf(measure, cell)?.word ?? "";
  return measure.value("low_level", cell) ? words.say("page.low_parity") : measure.about.middle;
}

/** @param {View} view @param {number} cell */
export const gradeText = ({ words, measure }, cell) =>
  capitalised(words.say(`name.grade.${measure.label("stability", cell) || "missing"}`));

/** @param {{words: View["words"]}} source @param {number} rank @param {number} low @param {number} high */
export function rangeText({ words }, rank, low, high) {
  if (Number.isNaN(low)) return words.number(rank);
  return low === high ? words.number(low) : words.say("page.range", { low, high });
}

/** @param {View} view @param {number} cell */
export function rankText(view, cell) {
  const [rank, low, high] = ["rank", "rank_low", "rank_high"].map((name) => view.measure.value(name, cell));
  return rangeText(view, rank, low, high);
}

/** @param {Measure} measure @param {number} cell */
export const peopleAffected = (measure, cell) =>
  measure.value("people_digits", cell) * 10 ** measure.value("people_exponent", cell);

/** @param {View} view */
const dimensionShown = ({ measure, state }) => measure.about.dimensions.find(({ key }) => key === state.view);

/** @param {View} view @param {string} name @param {(cell: number) => number} value @param {number} decimals @returns {Figure} */
const plainFigure = ({ words }, name, value, decimals) => ({
  name,
  value,
  text: (cell) => words.number(value(cell), decimals),
});

/** The figures that a ratio or an index is made of. @param {View} view @returns {Figure[]} */
export function partFigures(view) {
  const { measure } = view;
  if (measure.has("female")) return SIDES.map((side) => sideFigure(view, side));
  return measure.about.parts.map(({ key, label }) => plainFigure(view, label, (cell) => measure.value(key, cell), 3));
}

/** What the view colours by, where that is a number and not among the usual figures. @param {View} view @returns {Figure[]} */
export function viewedFigures(view) {
  const { measure, state, scale, words } = view;
  const dimension = dimensionShown(view);
  if (dimension) {
    const name = words.say("page.dimension_ratio", { dimension: dimension.label });
    return [plainFigure(view, name, (cell) => measure.value(dimension.key, cell), 3)];
  }
  if (state.view === "people") return [plainFigure(view, scale.title, (cell) => peopleAffected(measure, cell), 0)];
  if (state.view === "gap" && measure.about.lead !== "gap") return [gapFigure(view)];
  return view.showsChange ? changeFigures(view) : [];
}

/** Whether the view colours by categories that are said nowhere else. @param {View} view */
export const showsCategories = ({ state }) => ["change", "group", "driver", "clusters"].includes(state.view);

/** @param {View} view @param {number} cell */
export const categoryText = ({ scale, classes }, cell) => scale.labels[classes[cell]] ?? "";

/** @param {View} view @param {number} cell @returns {Fact[]} */
export function facts(view, cell) {
  /** @type {(figure: Figure) => Fact} */
  const fact = ({ name, text }) => [name, text(cell)];
  if (view.showsChange) return viewedFigures(view).map(fact);
  const { measure, words } = view;
  const ratio = ratioFigure(view);
  return [
    ...partFigures(view).map(fact),
    [ratio.name, quoted(view, ratio, cell)],
    [words.say("page.interval"), intervalText(view, cell)],
    [words.say("page.benchmark"), measure.about.hasBenchmark ? words.number(measure.value("centre", cell), 3) : ""],
    ...(measure.about.lead === "gap" && measure.about.hasBenchmark ? [fact(gapFigure(view))] : []),
    ...viewedFigures(view).map(fact),
  ];
}

/** Leaves out the facts with nothing to say. @param {Fact[]} found */
export function factList(found) {
  const rows = found
    .filter(([, text]) => text && text !== NO_FIGURE)
    .map(([label, text]) => [el("dt", {}, isolated(label)), el("dd", {}, isolated(text))]);
  return rows.length > 0 && el("dl", { class: "facts" }, rows);
}

/** @param {Atlas} atlas @param {number} place @param {"strong" | "span" | "h3"} tag */
export function placeHeading(atlas, place, tag) {
  const parent = atlas.parent[place];
  const within = parent > NATION && el("small", {}, " ", isolated(atlas.name(parent)));
  return el(tag, { class: "place" }, isolated(atlas.name(place)), within);
}

/** The side of the band, and the size of the gap as a story gives it. @param {View} view @param {number} cell */
function gapText(view, cell) {
  const { measure, words } = view;
  const side = sideText(view, cell);
  const { gapScale, hasBenchmark, lead, unit } = measure.about;
  if (!side || !["gap", "percent"].includes(lead) || hasBenchmark) return side;
  const figure = leadFigure(view);
  const [size, number] = [figure.value(cell), figure.text(cell).replace(SIGN, "")];
  if (number === NO_FIGURE || (lead === "percent" && size >= DOUBLE)) return side;
  const isInPoints = lead === "gap" && (unit === "%" || gapScale > 1);
  return words.say(isInPoints ? "page.gap_in_points" : "page.gap_of", { side, number });
}

/** What the map's colour says of a cell. @param {View} view @param {number} cell */
function colourText(view, cell) {
  const { words, scale, classes, measure } = view;
  if (view.showsChange) return categoryText(view, cell);
  const text = showsCategories(view) ? categoryText(view, cell) : dimensionShown(view) && scale.arms[classes[cell]];
  if (text) return words.say("page.labelled", { label: scale.name, text });
  const what = gapText(view, cell);
  return what && isUnstable(measure, cell)
    ? words.say("name.dated", { what, details: words.say("name.grade.unstable") })
    : what;
}

/** @param {View} view @param {number} cell */
export function gapLine(view, cell) {
  const text = colourText(view, cell);
  return text && el("p", { class: "gap" }, text);
}

/** Why a place has no figure, or how much data stands behind it. @param {View} view @param {number} place */
export function gradeLine(view, place, isBrief = false) {
  const { atlas, measure, words } = view;
  const cell = view.cells[place];
  if (place >= atlas.about.firstUnjoined || !measure.value("given", cell))
    return el("p", { class: "grade" }, words.say("page.no_data"));
  const grade = measure.label("stability", cell);
  const isSaid = grade && !(isBrief && QUIET_GRADES.includes(grade));
  const verdict = measure.label("flag", cell);
  const lines = [
    isSaid && [
      el("b", {}, words.say("page.sentence", { text: gradeText(view, cell) })),
      " ",
      measure.label("reason", cell),
    ],
    verdict && el("b", { class: "flagged" }, words.say("page.sentence", { text: verdict })),
  ];
  return lines.some(Boolean) && el("p", { class: "grade" }, lines);
}

/** @param {View} view @param {number} place */
export function tooltipContent(view, place) {
  const cell = view.cells[place];
  const figures = view.measure.value("given", cell) > 0 && factList(facts(view, cell));
  return [placeHeading(view.atlas, place, "strong"), gapLine(view, cell), figures, gradeLine(view, place, true)];
}
