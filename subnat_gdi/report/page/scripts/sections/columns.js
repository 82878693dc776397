// The columns of the table of places, and the same as a CSV file.

import { saveFile } from "../dom.js";
import {
  gapText,
  gradeText,
  ratioName,
  ratioText,
  shownRatio,
  sideName,
  SIDES,
  valueText,
  viewedFigure,
} from "../facts.js";
/** @import {View} from "../data/view.js" */
/**
 * `value` is what a column sorts by and puts in a file. A minor column gives way on a phone.
 * @typedef {{title: string, value: (place: number) => string | number, show: (place: number) => string, isText?: boolean, isMain?: boolean, isMinor?: boolean}} Column
 */

/** @param {string} title @param {(place: number) => string} show @returns {Column} */
const textColumn = (title, show, isMinor = true) => ({ title, value: show, show, isText: true, isMinor });

/** @param {View} view @returns {Column[]} */
function viewedColumn(view) {
  const viewed = viewedFigure(view);
  if (!viewed) return [];
  const value = (/** @type {number} */ place) => viewed.get(view.cells[place]);
  if (viewed.decimals === undefined) return [textColumn(viewed.title, (place) => String(value(place)), false)];
  return [{ title: viewed.title, value, show: (place) => view.words.number(Number(value(place)), viewed.decimals) }];
}

/** @param {View} view @returns {Column[]} */
export function columnsOf(view) {
  const { atlas, measure, words, cells, depth } = view;
  const isIndex = measure.about.kind === "index";
  const viewed = viewedColumn(view);
  /** @type {(title: string, name: string) => Column} */
  const figure = (title, name) => ({
    title,
    value: (place) => measure.value(name, cells[place]),
    show: (place) => words.number(measure.value(name, cells[place]), 3),
    isMinor: true,
  });
  /** @type {Column[]} */
  const sides = SIDES.map((side) => ({
    ...figure(sideName(view, side), side),
    show: (place) => valueText(view, side, cells[place]),
    isMinor: viewed.length > 0,
  }));
  const limits = measure.about.hasIntervals
    ? ["low", "high"].map((limit) => figure(words.say(`page.column.${limit}`), limit))
    : [];
  const gap = textColumn(words.say("page.column.gap"), (place) => gapText(view, cells[place]));
  return [
    textColumn(words.say("page.column.place"), (place) => atlas.name(place), false),
    ...(depth > 1 ? [textColumn(words.say("page.column.parent"), (place) => atlas.name(atlas.parent[place]))] : []),
    {
      title: ratioName(view),
      value: (place) => shownRatio(measure, cells[place])[0],
      show: (place) => ratioText(view, cells[place]),
      isMain: true,
    },
    ...viewed,
    ...(isIndex ? measure.about.parts.map(({ key, label }) => figure(label, key)) : [...sides, ...limits, gap]),
    textColumn(words.say("page.column.stability"), (place) => gradeText(view, cells[place])),
  ];
}

/** @param {string | number} value */
function csvCell(value) {
  if (typeof value === "number") return Number.isNaN(value) ? "" : String(value);
  // A spreadsheet would run a cell that starts like a formula.
  return `"${(/^[=+\-@\t\r]/.test(value) ? `'${value}` : value).replaceAll('"', '""')}"`;
}

/** @param {(string | number)[][]} rows @param {string} name */
export function saveCsv(rows, name) {
  const lines = rows.map((row) => `${row.map(csvCell).join(",")}\r\n`);
  saveFile(new Blob(["\ufeff", lines.join("")], { type: "text/csv" }), `${name}.csv`);
}

/** @param {View} view @param {number[]} places */
export function downloadPlaces(view, places) {
  const { atlas, words, state } = view;
  const columns = columnsOf(view);
  const context = [
    [words.say("page.control.indicator"), state.indicator],
    [words.say("page.control.year"), atlas.about.years[view.year]],
    [words.say("page.control.group"), state.group],
    [words.say("page.column.note"), atlas.about.disclaimer],
  ].filter(([, text]) => text);
  const header = [
    words.say("page.column.key"),
    ...columns.map(({ title }) => title),
    ...context.map(([title]) => title),
  ];
  const rows = places.map((place) => [
    atlas.about.keys[place],
    ...columns.map(({ value }) => value(place)),
    ...context.map(([, text]) => text),
  ]);
  const scope = [state.focus > 0 && atlas.name(state.focus), view.marked && words.say("page.file.finding")];
  saveCsv([header, ...rows], [state.indicator, ...scope].filter(Boolean).join(" - "));
}
