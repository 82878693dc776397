// The numbers by which a place is labelled, sorted and charted: its ratio, its gap, a share or one side's figure.

import { capitalised, NO_FIGURE } from "../words.js";
/** @import {Words} from "../words.js" */
/** @import {Atlas} from "./atlas.js" */
/** @import {Measure, Side} from "./payload.js" */
/** @typedef {{atlas: Atlas, words: Words, measure: Measure}} Source */
/**
 * @typedef {object} Figure
 * @property {string} name
 * @property {(cell: number) => number} value Rounded as it is printed.
 * @property {(cell: number) => string} text
 * @property {(cell: number) => number[]} [band] The values between which a cell is at parity.
 * @property {(cell: number) => number[]} [limits] The ends of the 95% interval.
 */

// From this gap in percent, "2.5 times" is plainer than "+150%".
export const DOUBLE = 100;
export const SIDES = /** @type {const} */ (["female", "male"]);

/** The ratio at which a cell is at its benchmark. @param {Measure} measure @param {number} cell */
const centreOf = (measure, cell) => (measure.has("centre") ? measure.value("centre", cell) : 1);

/** The ratio over its benchmark. @param {Measure} measure @param {number} cell */
export const relativeRatio = (measure, cell) => measure.value("ratio", cell) / centreOf(measure, cell);

/** @param {Measure} measure @param {number} cell */
export const isUnstable = (measure, cell) => measure.label("stability", cell) === "unstable";

/** @param {Measure} measure @param {number} cell */
export const isSpike = (measure, cell) => measure.value("expected_ratio", cell) >= 0;

/** The words and colour for a cell outside the band; nothing for any other. @param {Measure} measure @param {number} cell */
export const armOf = (measure, cell) => measure.about.arms[(measure.value("side", cell) + 1) / 2];

/** @param {Words} words @param {string} number @param {string} unit */
export function withUnit(words, number, unit) {
  if (!unit || number === NO_FIGURE) return number;
  return unit === "%" ? words.say("number.percent", { number }) : `${number}\u00a0${unit}`;
}

/** @param {Source} source @param {Side} side @returns {Figure} */
export function sideFigure({ atlas, words, measure }, side) {
  const { kind, unit, decimals } = measure.about;
  const label = atlas.about.sides[side];
  const value = (/** @type {number} */ cell) => measure.value(side, cell);
  return {
    name: kind === "gdi" ? words.say("page.hdi_of", { side: label }) : capitalised(label),
    value,
    text: (cell) => withUnit(words, words.number(value(cell), decimals), unit),
  };
}

/** The female figure less its benchmark. @param {Source} source @returns {Figure} */
export function gapFigure({ words, measure }) {
  const { gapScale, views } = measure.about;
  const decimals = Math.max(0, measure.about.decimals - Math.log10(gapScale));
  const value = (/** @type {number} */ cell) => {
    const gap = measure.value("female", cell) - measure.value("male", cell) + measure.value("gap_offset", cell);
    return Number((gapScale * gap).toFixed(decimals));
  };
  // From a benchmark, it is not the difference that a reader would work out from the two figures.
  const name = measure.about.hasBenchmark ? views.gap.title : views.gap.name;
  return { name, value, text: (cell) => words.signed(value(cell), decimals) };
}

/** The ratio or index; or women's share, where the two figures are parts of one whole. @param {Source} source @returns {Figure} */
export function ratioFigure({ words, measure }) {
  const { band, edgeRatios, kind, lead, views } = measure.about;
  const bandOf = (/** @type {number} */ cell) => band.map((edge) => edge * centreOf(measure, cell));
  if (lead === "share") {
    return {
      name: views.share.name,
      value: (cell) => measure.value("share", cell),
      text: (cell) => withUnit(words, words.number(measure.value("share", cell), 1), "%"),
      band: (cell) => bandOf(cell).map((ratio) => (100 * ratio) / (1 + ratio)),
    };
  }
  /** @type {(cell: number) => [value: number, decimals: number]} */
  const shown = (cell) => edgeRatios[cell] ?? [measure.value("ratio", cell), 3];
  return {
    name: words.say(`page.figure.${kind}`),
    value: (cell) => shown(cell)[0],
    text: (cell) => words.number(...shown(cell)),
    band: band.length ? bandOf : undefined,
    limits: (cell) => [measure.value("low", cell), measure.value("high", cell)],
  };
}

/** By how many percent the female figure is above its benchmark. @param {Source} source @returns {Figure} */
function percentFigure({ words, measure }) {
  const inPercent = (/** @type {number} */ relative) => Number((100 * (relative - 1)).toFixed(1));
  const value = (/** @type {number} */ cell) => inPercent(relativeRatio(measure, cell));
  return {
    name: measure.about.views.ratio.name,
    value,
    text: (cell) =>
      value(cell) >= DOUBLE
        ? words.say("size.times", { times: words.number(relativeRatio(measure, cell), 1) })
        : withUnit(words, words.signed(value(cell), 1), "%"),
    band: () => measure.about.band.map(inPercent),
    limits: (cell) => ["low", "high"].map((end) => inPercent(measure.value(end, cell) / centreOf(measure, cell))),
  };
}

/** The figure in which need is measured. @param {Source} source */
export function leadFigure(source) {
  const { lead } = source.measure.about;
  if (lead === "gap") return gapFigure(source);
  if (lead === "percent") return percentFigure(source);
  return lead === "female" || lead === "male" ? sideFigure(source, lead) : ratioFigure(source);
}

/** The word that must go wherever a cell's figure is quoted, if any. @param {Source} source @param {number} cell */
export function warningOf({ words, measure }, cell) {
  if (isUnstable(measure, cell)) return words.say("name.grade.unstable");
  return isSpike(measure, cell) ? words.say("page.spike") : "";
}

/** Such as "21.100 (unstable)". @param {Source} source @param {Figure} figure @param {number} cell */
export function quoted(source, figure, cell) {
  const [what, details] = [figure.text(cell), warningOf(source, cell)];
  return details && what !== NO_FIGURE ? source.words.say("name.dated", { what, details }) : what;
}

/** A place's figure in the two years that are compared, and the size of its change. @param {Source} source @returns {Figure[]} */
export function changeFigures({ atlas, words, measure }) {
  if (!measure.about.change) return [];
  const { years, figure, decimals, unit, isGap, inPoints } = measure.about.change;
  const ends = ["change_start", "change_end"].map((column, i) => {
    const value = (/** @type {number} */ cell) => measure.value(column, cell);
    const text = (/** @type {number} */ cell) =>
      withUnit(words, (isGap ? words.signed : words.number)(value(cell), decimals), unit);
    return { name: words.commas([figure, atlas.about.years[years[i]]]), value, text };
  });
  const size = (/** @type {number} */ cell) => Number((ends[1].value(cell) - ends[0].value(cell)).toFixed(decimals));
  const name = words.say(inPoints ? "page.change.size_in_points" : "page.change.size");
  return [...ends, { name, value: size, text: (cell) => words.signed(size(cell), decimals) }];
}
