// A place's figures over time.

import { isSpike, isUnstable, leadFigure, quoted, sideFigure, SIDES } from "../data/figures.js";
import { el, svg } from "../dom.js";
import { INK } from "../map/colours.js";
import { Axis } from "./axis.js";
import { pairKey, SIDE_COLOURS } from "./rows.js";
/** @import {Figure} from "../data/figures.js" */
/** @import {View} from "../data/view.js" */
/** @typedef {Figure & {colour: string, isHollow?: boolean}} Series */

// In percent of the height, which keeps two labels apart.
const LABEL_ROOM = 13;

/** The dated years in which a place has a figure, each with its share of the width. @param {View} view @param {number} place @param {Series[]} series */
function momentsOf({ atlas, years, group }, place, series) {
  const moments = years
    .map((year) => ({ year: atlas.about.years[year], cell: atlas.cellsOf(year, group)[place] }))
    .filter(({ year, cell }) => year && series.every(({ value }) => !Number.isNaN(value(cell))));
  const dates = moments.map(({ year }) => Number(year.match(/\d{4}/)?.[0]));
  const times = dates.every((date, i) => date > (dates[i - 1] ?? 0)) ? dates : [...moments.keys()];
  const span = times[times.length - 1] - times[0];
  return moments.map((moment, i) => ({ ...moment, x: ((times[i] - times[0]) / span) * 100 }));
}

/** Heights for labels, moved apart if two would touch. @param {number[]} heights */
function apart(heights) {
  const lack = LABEL_ROOM - Math.abs(heights[0] - heights[1]);
  if (!(lack > 0)) return heights;
  const way = heights[0] < heights[1] ? -1 : 1;
  return [heights[0] + (way * lack) / 2, heights[1] - (way * lack) / 2];
}

/** The band at each moment, since a benchmark may move. @param {Axis} axis @param {{x: number, cell: number}[]} moments @param {(cell: number) => number[]} band */
function shading(axis, moments, band) {
  return moments.map(({ x, cell }, i) => {
    const [left, right] = [i - 1, i + 1].map((other) => (x + (moments[other]?.x ?? x)) / 2);
    const [low, high] = band(cell).map((edge) => axis.share(edge));
    const extent = {
      x: `${left}%`,
      width: `${right - left}%`,
      y: `${100 - high}%`,
      height: `${Math.max(1, high - low)}%`,
    };
    return svg("rect", { class: "band", ...extent });
  });
}

/** @param {View} view @param {number} place @param {Series[]} series */
function timeChart(view, place, series, isGap = false) {
  const { measure, words } = view;
  const moments = momentsOf(view, place, series);
  if (moments.length < 2) return null;
  const { band } = series[0];
  const values = moments.flatMap(({ cell }) => [...series.map(({ value }) => value(cell)), ...(band?.(cell) ?? [])]);
  const axis = isGap ? new Axis([0, ...values], -Infinity) : new Axis(values);
  const height = (/** @type {number} */ value) => 100 - axis.share(value);
  const lines = series.flatMap((figure) => {
    const { value, colour, isHollow } = figure;
    const points = moments.map(({ x, cell }) => ({ cx: `${x}%`, cy: `${height(value(cell))}%` }));
    return moments.flatMap(({ year, cell }, i) => {
      const [from, to] = [points[i - 1], points[i]];
      const look = {
        fill: isHollow || isUnstable(measure, cell) ? "#fff" : colour,
        stroke: colour,
        "stroke-width": 1.5,
      };
      const title = svg("title", {}, words.say("page.labelled", { label: year, text: quoted(view, figure, cell) }));
      return [
        from && svg("line", { x1: from.cx, y1: from.cy, x2: to.cx, y2: to.cy, stroke: colour, "stroke-width": 2 }),
        series.length === 1 && isSpike(measure, cell) && svg("circle", { class: "spike", ...to, r: 7 }),
        svg("circle", { ...to, r: 3, ...look }, title),
      ];
    });
  });
  const labels = [moments[0], moments[moments.length - 1]].flatMap(({ x, year, cell }, isLast) => {
    const heights = apart(series.map(({ value }) => height(value(cell))));
    const beside = { class: "strong", x: `${x}%`, dx: isLast ? 9 : -9, dy: 4, "text-anchor": isLast ? "start" : "end" };
    const figures = series.map(({ colour, text }, i) =>
      svg("text", { ...beside, y: `${heights[i]}%`, fill: colour }, text(cell)),
    );
    return [...figures, svg("text", { class: "year", x: `${x}%`, y: "100%", dy: 17, "text-anchor": "middle" }, year)];
  });
  const described = moments.map(({ year, cell }) =>
    words.say("page.labelled", { label: year, text: series.map(({ text }) => text(cell)) }),
  );
  const zero = isGap && [
    svg("line", { class: "zero", x2: "100%", y1: `${height(0)}%`, y2: `${height(0)}%` }),
    svg("text", { class: "year", x: "50%", y: `${height(0)}%`, dy: -3, "text-anchor": "middle" }, words.number(0)),
  ];
  const attributes = { role: "img", "aria-label": words.commas(described) };
  const picture = svg("svg", attributes, band && shading(axis, moments, band), zero, lines, labels);
  return el("div", { class: "trend", dir: "ltr" }, picture);
}

/** The course of the figure by which a place is judged. @param {View} view @param {number} place */
export const leadTrend = (view, place) =>
  timeChart(view, place, [{ ...leadFigure(view), colour: INK }], ["gap", "percent"].includes(view.measure.about.lead));

/** @param {View} view @param {number} place */
export function sidesTrend(view, place) {
  if (!view.measure.has("female")) return null;
  const series = SIDES.map((side) => ({
    ...sideFigure(view, side),
    colour: SIDE_COLOURS[side],
    isHollow: side === "male",
  }));
  const picture = timeChart(view, place, series);
  return picture && el("div", {}, pairKey(view.atlas), picture);
}
