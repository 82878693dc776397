// The widest gaps on each side of the band, or the places where a level is worst: their ranks and their figures.

import { Axis } from "../charts/axis.js";
import { bandNote, chart, intervalsNote, pairKey, pairMarks, pairText, rowChart } from "../charts/rows.js";
import { isUnstable, leadFigure, quoted, relativeRatio, sideFigure, SIDES } from "../data/figures.js";
import { el } from "../dom.js";
import { rankText } from "../facts.js";
import { INK } from "../map/colours.js";
/** @import {View} from "../data/view.js" */
/** @typedef {(place: number) => void} Choose */

const MOST_ROWS = 10;

/** The start of a row whose name chooses its place. @param {View} view @param {number} place @param {string} chartName @param {Choose} choose */
export const placeRow = ({ atlas }, place, chartName, choose) => ({
  name: atlas.fullName(place),
  key: `${chartName} ${place}`,
  onChoose: () => choose(place),
});

/** Whether places are judged by a level, and not by a gap. @param {View} view */
export const isOfLevels = ({ measure }) => ["index", ...SIDES].includes(measure.about.lead);

/** By rank where there are ranks, and else by how far they lie one way. @param {View} view @param {number[]} places @param {number} way */
function furthest(view, places, way) {
  const { measure, cells } = view;
  const { value } = leadFigure(view);
  const rows = places
    .filter((place) => !isUnstable(measure, cells[place]))
    .map((place) => {
      const [rank, low, high] = ["rank", "rank_low", "rank_high"].map((name) => measure.value(name, cells[place]));
      const size = measure.about.lead === "ratio" ? relativeRatio(measure, cells[place]) : value(cells[place]);
      return { place, rank: rank || low + high, size };
    });
  return rows
    .filter(({ size }) => !Number.isNaN(size))
    .sort((a, b) => a.rank - b.rank || way * (b.size - a.size))
    .map(({ place }) => place);
}

/** @param {View} view @param {number[]} places @param {string} colour @param {Choose} choose */
function rankChart(view, places, colour, choose) {
  const { atlas, measure, words, cells } = view;
  const ranks = places.map((place) =>
    ["rank", "rank_low", "rank_high"].map((name) => measure.value(name, cells[place])),
  );
  if (ranks.some(([, low]) => Number.isNaN(low))) return null;
  const axis = new Axis([1, 5, ...ranks.flat()], 0.5);
  const rows = places.map((place, i) => ({
    ...placeRow(view, place, "rank", choose),
    marks: [
      axis.line(ranks[i][1], ranks[i][2], colour, { "stroke-width": 9, opacity: 0.3, "stroke-linecap": "round" }),
      axis.dot(ranks[i][0], colour),
    ],
    text: rankText(view, cells[place]),
  }));
  const among = atlas.counted(measure.value("ranked_among", cells[places[0]]), view.depth);
  const title = words.say("page.behind_section.ranks", { places: among });
  return chart(title, rowChart(words, axis, rows), words.say("page.behind_section.ranks_caption"), "h4", "ranks");
}

/** The figure by which the places are judged, each against its own band. @param {View} view @param {number[]} places @param {string} colour @param {Choose} choose */
function leadChart(view, places, colour, choose) {
  const { measure, words, cells } = view;
  const figure = leadFigure(view);
  const isGap = measure.about.lead === "gap";
  const points = places.map((place) => {
    const cell = cells[place];
    const [value, band] = [figure.value(cell), figure.band?.(cell)];
    return { place, cell, value, band, ends: isGap ? [0, value] : (figure.limits?.(cell) ?? [NaN, NaN]) };
  });
  const extent = points.flatMap(({ value, band, ends }) => [value, ...ends, ...(band ?? [])]);
  const axis = new Axis(extent, isGap || measure.about.lead === "percent" ? -Infinity : 0);
  const rows = points.map(({ place, cell, value, band, ends }) => ({
    ...placeRow(view, place, "lead", choose),
    band,
    marks: [axis.line(ends[0], ends[1], colour), axis.dot(value, colour)],
    text: quoted(view, figure, cell),
  }));
  const hasIntervals = !isGap && points.some(({ ends }) => !Number.isNaN(ends[0]));
  const caption = [figure.band && bandNote(view), hasIntervals && intervalsNote(view)].filter(Boolean).join(" ");
  const title = isGap ? measure.about.views.gap.title : figure.name;
  return chart(title, rowChart(words, axis, rows), caption, "h4", "lead");
}

/** @param {View} view @param {number[]} places @param {Choose} choose */
function sidesChart(view, places, choose) {
  const { atlas, measure, words, cells } = view;
  if (!measure.has("female")) return null;
  const figures = SIDES.map((side) => sideFigure(view, side));
  const pairs = places.map((place) => figures.map(({ value }) => value(cells[place])));
  const axis = new Axis(pairs.flat());
  const rows = places.map((place, i) => ({
    ...placeRow(view, place, "sides", choose),
    marks: pairMarks(axis, pairs[i]),
    text: pairText(figures.map(({ text }) => text(cells[place]))),
  }));
  const title = words.say(measure.about.kind === "gdi" ? "page.behind_section.hdis" : "page.behind_section.sides");
  return chart(title, [rowChart(words, axis, rows), pairKey(atlas)], "", "h4", "sides");
}

/** @param {View} view @param {number[]} places @param {string} colour @param {Choose} choose */
function charts(view, places, colour, choose) {
  const shown = places.slice(0, MOST_ROWS);
  const all = [
    leadChart(view, shown, colour, choose),
    sidesChart(view, shown, choose),
    rankChart(view, shown, colour, choose),
  ];
  return el("div", { class: "side-by-side" }, all);
}

/** Nothing, if no place lies outside the band. @param {View} view @param {Choose} choose */
export function behindContent(view, choose) {
  const { measure, cells } = view;
  const places = view.places();
  if (places.length < 2) return null;
  if (isOfLevels(view)) {
    const worst = furthest(view, places, measure.about.lowerIsBetter ? 1 : -1);
    return worst.length ? charts(view, worst, INK, choose) : null;
  }
  const sides = measure.numbers("side");
  const arms = measure.about.arms
    .map((arm, i) => ({ ...arm, way: 2 * i - 1 }))
    .map((arm) => ({ ...arm, own: places.filter((place) => sides[cells[place]] === arm.way) }))
    .map((arm) => ({ ...arm, own: furthest(view, arm.own, arm.way) }))
    .filter(({ own }) => own.length)
    .sort((a, b) => b.own.length - a.own.length);
  const parts = arms.map(({ word, colour, own, way }) =>
    el("div", { class: way < 0 ? "below" : "above" }, el("h3", {}, word), charts(view, own, colour, choose)),
  );
  return parts.length ? parts : null;
}
