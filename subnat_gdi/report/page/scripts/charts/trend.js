// A place's figures over time.

import { el, svg } from "../dom.js";
import { ratioText, SIDES, valueText } from "../facts.js";
import { INK } from "../map/colours.js";
import { Axis } from "./axis.js";
import { pairKey, SIDE_COLOURS } from "./rows.js";
/** @import {View} from "../data/view.js" */
/** @typedef {{column: string, colour: string, text: (cell: number) => string}} Series */

// In percent of the height, which keeps two labels apart.
const LABEL_ROOM = 13;

/** The dated years in which a place has a figure, each with its share of the width. @param {View} view @param {number} place */
function momentsOf({ atlas, measure, years, group }, place) {
  const moments = years
    .map((year) => ({ year: atlas.about.years[year], cell: atlas.cellsOf(year, group)[place] }))
    .filter(({ year, cell }) => year && !Number.isNaN(measure.value("ratio", cell)));
  const dates = moments.map(({ year }) => Number(year.match(/\d{4}/)?.[0]));
  const times = dates.every((date, i) => date > (dates[i - 1] ?? 0)) ? dates : [...moments.keys()];
  const span = times[times.length - 1] - times[0];
  return moments.map((moment, i) => ({ ...moment, x: `${((times[i] - times[0]) / span) * 100}%` }));
}

/** Heights for labels, moved apart if two would touch. @param {number[]} heights */
function apart(heights) {
  const lack = LABEL_ROOM - Math.abs(heights[0] - heights[1]);
  if (!(lack > 0)) return heights;
  const way = heights[0] < heights[1] ? -1 : 1;
  return [heights[0] + (way * lack) / 2, heights[1] - (way * lack) / 2];
}

/** @param {View} view @param {number} place @param {Series[]} series @param {number[]?} band */
function timeChart(view, place, series, band) {
  const { measure, words } = view;
  const moments = momentsOf(view, place);
  if (moments.length < 2) return null;
  const axis = new Axis(
    series.flatMap(({ column }) => moments.map(({ cell }) => measure.value(column, cell))),
    { band },
  );
  const height = (/** @type {number} */ value) => 100 - axis.share(value);
  const lines = series.flatMap(({ column, colour, text }) => {
    const y = moments.map(({ cell }) => `${height(measure.value(column, cell))}%`);
    return moments.flatMap(({ x, year, cell }, i) => [
      i > 0 && svg("line", { x1: moments[i - 1].x, y1: y[i - 1], x2: x, y2: y[i], stroke: colour, "stroke-width": 2 }),
      svg(
        "circle",
        { cx: x, cy: y[i], r: 3, fill: column === "male" ? "#fff" : colour, stroke: colour, "stroke-width": 1.5 },
        svg("title", {}, words.say("page.labelled", { label: year, text: text(cell) })),
      ),
    ]);
  });
  const ends = [moments[0], moments[moments.length - 1]];
  const labels = ends.flatMap(({ x, year, cell }, isLast) => {
    const heights = apart(series.map(({ column }) => height(measure.value(column, cell))));
    const beside = { class: "strong", x, dx: isLast ? 8 : -8, dy: 4, "text-anchor": isLast ? "start" : "end" };
    const figures = series.map(({ colour, text }, i) =>
      svg("text", { ...beside, y: `${heights[i]}%`, fill: colour }, text(cell)),
    );
    return [...figures, svg("text", { class: "year", x, y: "100%", dy: 17, "text-anchor": "middle" }, year)];
  });
  const shaded = axis.band && {
    y: `${height(axis.band[1])}%`,
    height: `${Math.max(1, height(axis.band[0]) - height(axis.band[1]))}%`,
  };
  const described = moments.map(({ year, cell }) =>
    words.say("page.labelled", { label: year, text: series.map(({ text }) => text(cell)) }),
  );
  const picture = svg(
    "svg",
    { role: "img", "aria-label": words.commas(described) },
    shaded && svg("rect", { class: "band", width: "100%", ...shaded }),
    lines,
    labels,
  );
  return el("div", { class: "trend", dir: "ltr" }, picture);
}

/** @param {View} view @param {number} place */
export function ratioTrend(view, place) {
  const series = { column: "ratio", colour: INK, text: (/** @type {number} */ cell) => ratioText(view, cell) };
  return timeChart(view, place, [series], view.measure.about.band);
}

/** @param {View} view @param {number} place */
export function sidesTrend(view, place) {
  const series = SIDES.map((side) => ({
    column: side,
    colour: SIDE_COLOURS[side],
    text: (/** @type {number} */ cell) => valueText(view, side, cell),
  }));
  const picture = view.measure.has("female") && timeChart(view, place, series, null);
  return picture && el("div", {}, pairKey(view.atlas), picture);
}
