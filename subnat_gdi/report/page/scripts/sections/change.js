// What changed: the course of the place in focus, how its places' gaps moved, and which moved most.

import { Axis } from "../charts/axis.js";
import { chart, rowChart, shareBar } from "../charts/rows.js";
import { ratioTrend, sidesTrend } from "../charts/trend.js";
import { el } from "../dom.js";
import { ratioName, ratioText } from "../facts.js";
import { placeRow } from "./behind.js";
/** @import {View} from "../data/view.js" */
/** @import {Choose} from "./behind.js" */

const MOST_ROWS = 10;

/** A place's cells in the two years that are compared. @param {View} view @param {number} place */
const cellsCompared = ({ atlas, measure, group }, place) =>
  (measure.about.changeYears ?? []).map((year) => atlas.cellsOf(year, group)[place]);

/** The position of a place's change among the classes of the change view, or NaN. @param {View} view @param {number} place */
const classOf = (view, place) => view.measure.value("class_change", Math.max(...cellsCompared(view, place)));

/** The verdict on a place's change, with the reason if it could not be judged. @param {View} view @param {number} place */
export function changeVerdict(view, place) {
  const { measure, words } = view;
  const text = measure.about.views.change?.labels[classOf(view, place)];
  if (!text) return "";
  const reason = measure.label("why_not", cellsCompared(view, place)[1]);
  return `${words.say("page.change.verdict", { period: view.changePeriod(), verdict: text })} ${reason}`.trim();
}

/** @param {View} view @param {number[]} places @param {Choose} choose */
function moversChart(view, places, choose) {
  const { measure, words } = view;
  const movers = places
    .filter((place) => measure.value("clear_change", cellsCompared(view, place)[1]) > 0)
    .map((place) => {
      const cells = cellsCompared(view, place);
      const [from, to] = cells.map((cell) => measure.value("ratio", cell));
      return { place, cells, from, to, size: Math.abs((to - from) / (to + from)) };
    })
    .sort((a, b) => b.size - a.size)
    .slice(0, MOST_ROWS);
  if (!movers.length) return null;
  const axis = new Axis(
    movers.flatMap(({ from, to }) => [from, to]),
    measure.about,
  );
  const rows = movers.map(({ place, cells, from, to }) => ({
    ...placeRow(view, place, "change", choose),
    marks: [axis.arrow(from, to, measure.about.views.change.colours[classOf(view, place)])],
    text: words.say("page.range", { low: ratioText(view, cells[0]), high: ratioText(view, cells[1]) }),
  }));
  const caption = `${words.say("page.change.arrows")} ${words.say("page.chart.band")}`;
  return chart(words.say("page.change.largest"), rowChart(words, axis, rows), caption);
}

/** @param {View} view @param {number[]} places */
function verdictsChart(view, places) {
  const { measure, words, atlas } = view;
  const { labels, colours } = measure.about.views.change;
  const counts = Map.groupBy(places, (place) => classOf(view, place));
  const classes = labels.map((label, i) => ({ label, colour: colours[i], count: counts.get(i)?.length ?? 0 }));
  const total = classes.reduce((sum, { count }) => sum + count, 0);
  const title = words.say("page.change.verdicts", {
    places: atlas.counted(total, view.depth),
    period: view.changePeriod(),
  });
  return total > 0 && chart(title, shareBar(words, classes), words.say("page.change.terms"));
}

/** @param {View} view @param {Choose} choose */
export function changeContent(view, choose) {
  const { atlas, measure, words, state } = view;
  const [ratio, sides] = [ratioTrend(view, state.focus), sidesTrend(view, state.focus)];
  const label = atlas.name(state.focus);
  const trends = [
    ratio &&
      chart(words.say("page.labelled", { label, text: ratioName(view) }), ratio, changeVerdict(view, state.focus)),
    sides && chart(words.say("page.labelled", { label, text: words.say("page.behind_section.sides") }), sides, ""),
  ];
  const places = measure.about.views.change ? atlas.inside(state.focus, view.depth) : [];
  const moves = places.length ? [verdictsChart(view, places), moversChart(view, places, choose)] : [];
  const charts = [...trends, ...moves].filter(Boolean);
  return charts.length ? el("div", { class: "pair" }, charts) : el("p", {}, words.say("page.change.none"));
}
