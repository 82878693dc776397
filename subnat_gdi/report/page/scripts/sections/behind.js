// Who is furthest behind: ranks with their ranges, and the two sides' figures.

import { Axis } from "../charts/axis.js";
import { chart, pairKey, pairMarks, pairText, rowChart } from "../charts/rows.js";
import { el } from "../dom.js";
import { isUnstable, rankText, ratioText, SIDES, valueText } from "../facts.js";
import { INK } from "../map/colours.js";
/** @import {Side} from "../data/payload.js" */
/** @import {View} from "../data/view.js" */
/** @typedef {(place: number) => void} Choose */

const MOST_ROWS = 10;

/** The start of a row whose name chooses its place. @param {View} view @param {number} place @param {string} chartName @param {Choose} choose */
export const placeRow = ({ atlas }, place, chartName, choose) => ({
  name: atlas.name(place),
  key: `${chartName} ${place}`,
  onChoose: () => choose(place),
});

/** The firm places outside the band on which a side is behind, worst first. @param {View} view @param {number[]} places @param {Side} side */
function worstFor({ measure, cells }, places, side) {
  const way = measure.about.behind[0] === side ? -1 : 1;
  const value = (/** @type {string} */ column, /** @type {number} */ place) => measure.value(column, cells[place]);
  const rank = (/** @type {number} */ place) =>
    value("rank", place) || value("rank_low", place) + value("rank_high", place);
  return places
    .filter(
      (place) =>
        value("side", place) === way && !Number.isNaN(value("ratio", place)) && !isUnstable(measure, cells[place]),
    )
    .sort((a, b) => rank(a) - rank(b) || way * (value("ratio", b) - value("ratio", a)));
}

/** @param {View} view @param {number[]} places @param {Side} side @param {Choose} choose */
function rankChart(view, places, side, choose) {
  const { atlas, measure, words, cells } = view;
  const ranks = places.map((place) =>
    ["rank", "rank_low", "rank_high"].map((name) => measure.value(name, cells[place])),
  );
  if (ranks.some(([, low]) => Number.isNaN(low))) return ratioChart(view, places, atlas.about.colours[side], choose);
  const axis = new Axis([1, 5, ...ranks.flat()], { least: 0.5 });
  const colour = atlas.about.colours[side];
  const rows = places.map((place, i) => ({
    ...placeRow(view, place, "rank", choose),
    marks: [
      axis.line(ranks[i][1], ranks[i][2], colour, { "stroke-width": 9, opacity: 0.3, "stroke-linecap": "round" }),
      axis.dot(ranks[i][0], colour),
    ],
    text: rankText(view, cells[place]),
  }));
  const among = atlas.counted(measure.value("ranked_among", cells[places[0]]), view.depth);
  return chart(
    words.say("page.behind_section.ranks", { places: among }),
    rowChart(words, axis, rows),
    words.say("page.behind_section.ranks_caption"),
    "h4",
  );
}

/** @param {View} view @param {number[]} places @param {string} colour @param {Choose} choose */
function ratioChart(view, places, colour, choose) {
  const { measure, words, cells } = view;
  const figures = places.map((place) => ["ratio", "low", "high"].map((name) => measure.value(name, cells[place])));
  const axis = new Axis(figures.flat(), measure.about);
  const rows = places.map((place, i) => ({
    ...placeRow(view, place, "ratio", choose),
    marks: [axis.line(figures[i][1], figures[i][2], colour), axis.dot(figures[i][0], colour)],
    text: ratioText(view, cells[place]),
  }));
  const caption = [
    axis.band && words.say("page.chart.band"),
    figures.some(([, low]) => !Number.isNaN(low)) && words.say("page.chart.intervals"),
  ];
  return chart(
    view.measure.about.views.ratio?.title ?? view.scale.title,
    rowChart(words, axis, rows),
    caption.filter(Boolean).join(" "),
    "h4",
  );
}

/** @param {View} view @param {number[]} places @param {Choose} choose */
function sidesChart(view, places, choose) {
  const { atlas, measure, words, cells } = view;
  const pairs = places.map((place) => SIDES.map((side) => measure.value(side, cells[place])));
  const axis = new Axis(pairs.flat());
  const rows = places.map((place, i) => ({
    ...placeRow(view, place, "sides", choose),
    marks: pairMarks(axis, pairs[i]),
    text: pairText(SIDES.map((side) => valueText(view, side, cells[place]))),
  }));
  const title = words.say(measure.about.kind === "gdi" ? "page.behind_section.hdis" : "page.behind_section.sides");
  return chart(title, [rowChart(words, axis, rows), pairKey(atlas)], "", "h4");
}

/** @param {View} view @param {number[]} places @param {Choose} choose */
function worstLevels(view, places, choose) {
  const { measure, cells } = view;
  const value = (/** @type {number} */ place) =>
    measure.value("ratio", cells[place]) * (measure.about.lowerIsBetter ? -1 : 1);
  const worst = places.filter((place) => !Number.isNaN(value(place))).sort((a, b) => value(a) - value(b));
  return worst.length > 0 && el("div", { class: "pair" }, ratioChart(view, worst.slice(0, MOST_ROWS), INK, choose));
}

/** @param {View} view @param {Choose} choose */
export function behindContent(view, choose) {
  const { atlas, measure, words } = view;
  const places = view.places();
  if (measure.about.kind === "index") return [worstLevels(view, places, choose)];
  const sides = SIDES.map((side) => ({ side, worst: worstFor(view, places, side) }))
    .filter(({ worst }) => worst.length)
    .sort((a, b) => b.worst.length - a.worst.length);
  if (!sides.length) return [el("p", {}, words.say("page.behind_section.none"))];
  return sides.map(({ side, worst }) => {
    const shown = worst.slice(0, MOST_ROWS);
    const heading = el("h3", {}, words.say("page.behind_section.heading", { people: atlas.about.people[side] }));
    const counted = words.say("page.behind_section.counted", { places: atlas.counted(worst.length, view.depth) });
    const first = shown.length < worst.length && words.say("page.behind_section.first", { shown: shown.length });
    const charts = el("div", { class: "pair" }, rankChart(view, shown, side, choose), sidesChart(view, shown, choose));
    return el("div", { class: `behind-${side}` }, heading, el("p", { class: "note" }, counted, " ", first), charts);
  });
}
