// The shortlist or the allocation, on a map and in a table. Every figure on offer was worked out in Python.

import { byId, el, find, isolated, redraw, watchSight } from "../dom.js";
import { factList, placeHeading } from "../facts.js";
import { keyList } from "../map/legend.js";
import { StillMap } from "../map/still.js";
import { saveCsv } from "./columns.js";
/** @import {Atlas} from "../data/atlas.js" */
/** @import {Plan} from "../data/payload.js" */
/** @import {Key} from "../map/legend.js" */
/** @import {Column} from "./columns.js" */

const AMOUNT_COLOURS = ["#bfe0da", "#72bbb0", "#2a8c80", "#0a4f48"];
const CHOSEN = "#0a6b61";
const DOUBTFUL = "#8fcabf";
const MOST_LISTED = 1000;

/** The plan at one position of the control. A `row` is a position in the plan's ranking. */
class Choice {
  /** @param {Atlas} atlas @param {Plan} plan @param {number} position */
  constructor(atlas, plan, position) {
    const { budgets, asked } = plan.about;
    const rows = [...plan.integers("cell").keys()];
    this.atlas = atlas;
    this.plan = plan;
    this.budget = budgets[position];
    this.isAsked = position === asked;
    this.amounts = budgets.length ? plan.numbers(`amount_${position}`) : null;
    const { amounts } = this;
    if (amounts) this.rows = rows.filter((row) => amounts[row] > 0);
    else this.rows = this.isAsked ? rows.filter((row) => plan.value("shortlisted", row)) : rows.slice(0, position);
  }

  /** @param {number} row */
  placeOf(row) {
    return this.atlas.place[this.plan.integers("cell")[row]];
  }

  get depth() {
    return this.atlas.depth[this.placeOf(0)];
  }

  summary() {
    const { say } = this.atlas.words;
    const places = this.atlas.counted(this.rows.length, this.depth);
    if (!this.amounts) return say("page.plan.chosen", { places, total: this.plan.about.ranked });
    return say("page.plan.funded", {
      places,
      spent: this.plan.about.spent[this.plan.about.budgets.indexOf(this.budget)],
      budget: this.budget,
    });
  }

  /** @returns {Column[]} */
  columns() {
    const { atlas, plan, amounts } = this;
    const { say, number } = atlas.words;
    /** @type {(title: string, value: (row: number) => number, isMinor?: boolean) => Column} */
    const whole = (title, value, isMinor) => ({ title, value, show: (row) => number(value(row)), isMinor });
    /** @type {(title: string, show: (row: number) => string, isMinor?: boolean) => Column} */
    const text = (title, show, isMinor) => ({ title, value: show, show, isText: true, isMinor });
    const range = (/** @type {number} */ row) => {
      const [low, high] = [plan.value("rank_low", row), plan.value("rank_high", row)];
      return low < high ? say("page.range", { low, high }) : number(low);
    };
    const columns = [
      text(say("page.column.place"), (row) => atlas.name(this.placeOf(row))),
      whole(say("page.column.rank"), (row) => plan.value("rank", row)),
      plan.about.hasRanges && { ...text(say("page.column.rank_range"), range, true), isText: false },
      {
        title: plan.about.valueName,
        value: (/** @type {number} */ row) => plan.value("value", row),
        show: (/** @type {number} */ row) => number(plan.value("value", row), plan.value("decimals", row)),
      },
      amounts && whole(say("page.column.amount"), (row) => amounts[row]),
      // How firm a choice is was worked out for the plan as it was asked for.
      this.isAsked && text(say("page.column.certainty"), (row) => plan.label("certainty", row), Boolean(amounts)),
    ];
    return columns.filter((column) => !!column);
  }

  /** The legend's keys, and which of them a row takes. @returns {{keys: Key[], keyOf: (row: number) => number}} */
  classes() {
    const { plan, amounts } = this;
    const { say } = this.atlas.words;
    if (!amounts) {
      const keyOf = (/** @type {number} */ row) => Number(this.isAsked && plan.value("doubtful", row));
      const keys = [{ label: say("page.plan.shortlisted"), colour: CHOSEN }];
      if (this.rows.some(keyOf)) keys.push({ label: say("page.plan.doubtful"), colour: DOUBTFUL });
      return { keys, keyOf };
    }
    const largest = this.rows.reduce((most, row) => Math.max(most, amounts[row]), 1);
    const unit = Math.max(1, 10 ** Math.floor(Math.log10(largest / 4)));
    const step = Math.ceil(largest / 4 / unit) * unit;
    const keys = AMOUNT_COLOURS.slice(0, Math.ceil(largest / step)).map((colour, i) => ({
      colour,
      label: say("page.plan.up_to", { amount: (i + 1) * step }),
    }));
    return { keys, keyOf: (row) => Math.ceil(amounts[row] / step) - 1 };
  }
}

/** @param {Choice} choice */
function tableOf(choice) {
  const [name, ...columns] = choice.columns();
  const classOf = (/** @type {Column} */ { isText, isMinor }) => `${isText ? "" : "figure"} ${isMinor ? "minor" : ""}`;
  const headings = [name, ...columns].map((column) => el("th", { scope: "col", class: classOf(column) }, column.title));
  const rows = choice.rows.slice(0, MOST_LISTED).map((row) => {
    const cells = columns.map((column) => el("td", { class: classOf(column) }, column.show(row)));
    return el("tr", {}, el("th", { scope: "row" }, isolated(name.show(row))), cells);
  });
  const range = { first: 1, last: rows.length, total: choice.rows.length };
  const cut = rows.length < choice.rows.length && el("caption", {}, choice.atlas.words.say("page.rows", range));
  return [cut, el("thead", {}, el("tr", {}, headings)), el("tbody", {}, rows)];
}

/** @param {Choice} choice @param {number} place */
function tooltipOf(choice, place) {
  const row = choice.rows.find((chosen) => choice.placeOf(chosen) === place);
  const heading = placeHeading(choice.atlas, place, "strong");
  if (row === undefined) return [heading, el("p", { class: "gap" }, choice.atlas.words.say("page.plan.not_chosen"))];
  return [
    heading,
    factList(
      choice
        .columns()
        .slice(1)
        .map(({ title, show }) => [title, show(row)]),
    ),
  ];
}

/** @param {Choice} choice */
function download(choice) {
  const { atlas } = choice;
  const columns = choice.columns();
  const note = [atlas.about.disclaimer].filter(Boolean);
  const header = [
    atlas.words.say("page.column.key"),
    ...columns.map(({ title }) => title),
    ...note.map(() => atlas.words.say("page.column.note")),
  ];
  const rows = choice.rows.map((row) => [
    atlas.about.keys[choice.placeOf(row)],
    ...columns.map(({ value }) => value(row)),
    ...note,
  ]);
  saveCsv([header, ...rows], atlas.words.say("page.file.plan"));
}

/** @param {HTMLElement} section @param {Atlas} atlas */
export async function addTargeting(section, atlas) {
  const plan = await atlas.plan();
  const slider = /** @type {HTMLInputElement} */ (byId("plan-size"));
  let choice = new Choice(atlas, plan, slider.valueAsNumber);
  /** @type {StillMap?} */
  let map = null;

  function show() {
    choice = new Choice(atlas, plan, slider.valueAsNumber);
    slider.ariaValueText = atlas.words.number(choice.budget ?? choice.rows.length);
    find(section, "output").textContent = slider.ariaValueText;
    byId("plan-summary").textContent = choice.summary();
    // The notes speak of the plan as it was asked for.
    section.classList.toggle("altered", !choice.isAsked);
    redraw(find(section, "table"), tableOf(choice));
    if (!map) return;
    const { keys, keyOf } = choice.classes();
    map.show(new Map(choice.rows.map((row) => [choice.placeOf(row), keys[keyOf(row)].colour ?? CHOSEN])));
    redraw(byId("plan-legend"), keyList(keys));
  }

  function drawMap() {
    if (map || !atlas.shapes) return;
    map = new StillMap(byId("plan-map"), atlas, atlas.shapes, choice.depth, (place) => tooltipOf(choice, place));
    show();
  }

  slider.oninput = show;
  byId("plan-reset").onclick = () => {
    slider.value = slider.defaultValue;
    slider.focus();
    show();
  };
  byId("plan-download").onclick = () => download(choice);
  watchSight(section, drawMap);
  addEventListener("beforeprint", drawMap);
  show();
}
