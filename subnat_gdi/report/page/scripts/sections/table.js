// The figures of the places in view. Only one page is ever in the document, so size does not slow it.

import { isUnstable } from "../data/figures.js";
import { byId, el, find, isolated, redraw } from "../dom.js";
import { isOfLevels } from "./behind.js";
import { classOf, columnsOf, downloadPlaces, tableCell, telling } from "./columns.js";
import { Pager } from "./pager.js";
/** @import {Store} from "../data/store.js" */
/** @import {View} from "../data/view.js" */
/** @import {Choose} from "./behind.js" */
/** @import {Column} from "./columns.js" */

const PAGE_ROWS = 15;

/** The order that begins with the worst level, or with the widest gap on the side where most places lie. @param {View} view @param {number[]} places */
function usualDirection(view, places) {
  const { measure, cells } = view;
  if (isOfLevels(view)) return measure.about.lowerIsBetter ? -1 : 1;
  return places.reduce((sum, place) => sum + (measure.value("side", cells[place]) || 0), 0) > 0 ? -1 : 1;
}

/** @param {View} view @param {number[]} places @param {Column} column @param {number} direction */
function sortedPlaces({ cells, measure, words }, places, column, direction) {
  const keys = places.map(column.value);
  /** @type {(a: any, b: any) => number} */
  const compare = column.isText ? new Intl.Collator(words.tag, { numeric: true }).compare : (a, b) => a - b;
  // Missing figures go last, and unstable ones just before them, so that noise never heads the list.
  const tiers = places.map((place, i) =>
    Number.isNaN(keys[i]) ? 2 : Number(!column.isText && isUnstable(measure, cells[place])),
  );
  // Figures that print alike go by their ranks.
  const ranks = places.map((place) => measure.value("rank", cells[place]));
  return [...places.keys()]
    .sort((a, b) => tiers[a] - tiers[b] || direction * compare(keys[a], keys[b]) || ranks[a] - ranks[b] || a - b)
    .map((i) => places[i]);
}

/** The places in view, in order, with the columns that tell them apart. @param {View} view @param {{title: string, direction: number}} order */
function listingOf(view, order) {
  const { marked, cells } = view;
  const unsorted = view.places().filter((place) => !marked || marked.has(cells[place]));
  const columns = telling(columnsOf(view), unsorted);
  const asked = columns.find(({ title }) => title === order.title);
  const sortedBy = asked ?? columns.filter(({ isMain }) => isMain)[0];
  const direction = asked ? order.direction : usualDirection(view, unsorted);
  return { columns, sortedBy, direction, places: sortedPlaces(view, unsorted, sortedBy, direction) };
}

export class Table {
  /** @param {HTMLElement} section @param {Store} store @param {Choose} choose */
  constructor(section, store, choose) {
    this.section = section;
    this.store = store;
    this.choose = choose;
    this.order = { title: "", direction: 1 };
    this.listed = "";
    /** @type {ReturnType<listingOf>?} */
    this.listing = null;
    const rows = () => this.current().places;
    this.pager = new Pager(section, store.atlas.words, PAGE_ROWS, rows, (places) => this.show(places));
    byId("download").onclick = () => downloadPlaces(store.view, rows());
    store.followInSight(section, ({ state }) => {
      const position = rows().indexOf(state.selected);
      this.pager.turnTo(position < 0 ? this.pager.page : Math.floor(position / PAGE_ROWS));
    });
    // Printing lists every row, after the table has caught up with the view.
    addEventListener("beforeprint", () => this.pager.listAll());
  }

  current() {
    const { view } = this.store;
    const wanted = view.signature() + JSON.stringify(this.order);
    if (!this.listing || wanted !== this.listed) {
      [this.listing, this.listed, this.pager.page] = [listingOf(view, this.order), wanted, 0];
    }
    return this.listing;
  }

  /** @param {Column} column */
  heading(column) {
    const { sortedBy, direction } = this.current();
    const onclick = () => {
      this.order = { title: column.title, direction: column === sortedBy ? -direction : 1 };
      this.pager.turnTo(0);
    };
    const order = column === sortedBy && (direction > 0 ? "ascending" : "descending");
    return el(
      "th",
      { scope: "col", "aria-sort": order, class: classOf(column) },
      el("button", { "data-key": `sort ${column.title}`, onclick }, column.title),
    );
  }

  /** @param {Column[]} columns @param {number} place */
  row([name, ...columns], place) {
    const { view } = this.store;
    const hatching = isUnstable(view.measure, view.cells[place]) && "hatched";
    const link = el(
      "button",
      { class: "link", "data-key": `row ${place}`, onclick: () => this.choose(place) },
      el("i", { class: hatching, style: `background-color:${view.colourOf(place)}` }),
      isolated(name.show(place)),
    );
    const cells = columns.map((column) => tableCell(column, place));
    return el("tr", { class: place === view.state.selected && "chosen" }, el("th", { scope: "row" }, link), cells);
  }

  /** @param {number[]} places */
  show(places) {
    const { columns } = this.current();
    const { say } = this.store.atlas.words;
    const [headings, rows] = [
      columns.map((column) => this.heading(column)),
      places.map((place) => this.row(columns, place)),
    ];
    redraw(find(this.section, "table"), el("thead", {}, el("tr", {}, headings)), el("tbody", {}, rows));
    find(this.section, ".limits").hidden = !columns.some(({ title }) => title === say("page.column.low"));
  }
}
