// The figures of the places in view. Only one page is ever in the document, so size does not slow it.

import { byId, el, find, isolated, redraw } from "../dom.js";
import { isUnstable } from "../facts.js";
import { columnsOf, downloadPlaces } from "./columns.js";
/** @import {Store} from "../data/store.js" */
/** @import {View} from "../data/view.js" */
/** @import {Choose} from "./behind.js" */
/** @import {Column} from "./columns.js" */

const PAGE_ROWS = 15;
const MOST_PRINTED_ROWS = 1000;

/** @param {View} view @param {Column} column @param {number} direction */
function sortedPlaces(view, column, direction) {
  const { cells, measure, marked, words } = view;
  const places = view.places().filter((place) => !marked || marked.has(cells[place]));
  const keys = places.map(column.value);
  const collator = new Intl.Collator(words.tag, { numeric: true });
  /** @type {(a: any, b: any) => number} */
  const compare = column.isText ? collator.compare : (a, b) => a - b;
  // Missing figures go last, and unstable ones just before them, so that noise never heads the list.
  const tiers = places.map((place, i) =>
    Number.isNaN(keys[i]) ? 2 : Number(!column.isText && isUnstable(measure, cells[place])),
  );
  return [...places.keys()]
    .sort((a, b) => tiers[a] - tiers[b] || direction * compare(keys[a], keys[b]) || a - b)
    .map((i) => places[i]);
}

/** @param {Column} column */
const classOf = ({ isText, isMinor }) => `${isText ? "" : "figure"} ${isMinor ? "minor" : ""}`;

export class Table {
  /** @param {HTMLElement} section @param {Store} store @param {Choose} choose */
  constructor(section, store, choose) {
    this.table = find(section, "table");
    this.store = store;
    this.choose = choose;
    this.order = { title: "", direction: 1 };
    this.page = 0;
    this.listed = "";
    /** @type {number[]} */
    this.places = [];
    byId("previous").onclick = () => this.turnTo(this.page - 1);
    byId("next").onclick = () => this.turnTo(this.page + 1);
    byId("download").onclick = () => downloadPlaces(store.view, this.sorted());
    store.followInSight(section, ({ state }) => {
      const position = this.sorted().indexOf(state.selected);
      this.turnTo(position < 0 ? this.page : Math.floor(position / PAGE_ROWS));
    });
    addEventListener("beforeprint", () => this.show(0, MOST_PRINTED_ROWS));
    addEventListener("afterprint", () => this.turnTo(this.page));
  }

  /** @param {Column[]} columns */
  sortedBy(columns) {
    return columns.find(({ title }) => title === this.order.title) ?? columns.filter(({ isMain }) => isMain)[0];
  }

  sorted() {
    const { view } = this.store;
    const listing = view.signature() + JSON.stringify(this.order);
    if (listing !== this.listed) {
      this.places = sortedPlaces(view, this.sortedBy(columnsOf(view)), this.order.direction);
      [this.listed, this.page] = [listing, 0];
    }
    return this.places;
  }

  /** @param {number} page */
  turnTo(page) {
    const last = Math.max(0, Math.ceil(this.sorted().length / PAGE_ROWS) - 1);
    this.page = Math.min(last, Math.max(0, page));
    this.show(this.page * PAGE_ROWS, PAGE_ROWS);
    // A button that is really disabled would drop the keyboard's focus.
    byId("previous").ariaDisabled = String(this.page === 0);
    byId("next").ariaDisabled = String(this.page === last);
  }

  /** @param {Column} column @param {boolean} isSorted */
  heading(column, isSorted) {
    const { direction } = this.order;
    const onclick = () => {
      this.order = { title: column.title, direction: isSorted ? -direction : 1 };
      this.turnTo(0);
    };
    const order = isSorted && (direction > 0 ? "ascending" : "descending");
    return el(
      "th",
      { scope: "col", "aria-sort": order, class: classOf(column) },
      el("button", { "data-key": `sort ${column.title}`, onclick }, column.title),
    );
  }

  /** @param {Column[]} columns @param {number} place */
  row([name, ...columns], place) {
    const { view } = this.store;
    const swatch = el("i", { style: `background:${view.colourOf(place)}` });
    const link = el(
      "button",
      { class: "link", "data-key": `row ${place}`, onclick: () => this.choose(place) },
      swatch,
      isolated(name.show(place)),
    );
    const cells = columns.map((column) => el("td", { class: classOf(column) }, isolated(column.show(place))));
    return el("tr", { class: place === view.state.selected && "chosen" }, el("th", { scope: "row" }, link), cells);
  }

  /** @param {number} start @param {number} count */
  show(start, count) {
    const { view } = this.store;
    const columns = columnsOf(view);
    const shown = this.sorted().slice(start, start + count);
    const headings = columns.map((column) => this.heading(column, column === this.sortedBy(columns)));
    redraw(
      this.table,
      el("thead", {}, el("tr", {}, headings)),
      el(
        "tbody",
        {},
        shown.map((place) => this.row(columns, place)),
      ),
    );
    const range = {
      first: Math.min(start + 1, this.places.length),
      last: start + shown.length,
      total: this.places.length,
    };
    byId("rows").textContent = view.words.say("page.rows", range);
  }
}
