// Every indicator on one chart: its overall figure, and the range of its places.

import { Axis, GREY } from "../charts/axis.js";
import { chart, rowChart } from "../charts/rows.js";
import { el, isolated } from "../dom.js";
import { INK } from "../map/colours.js";
import { NO_FIGURE } from "../words.js";
/** @import {Overall} from "../data/payload.js" */
/** @import {Store} from "../data/store.js" */

// Beyond this, one indicator's range would squeeze all the others.
const WIDEST_RATIO = 3;

/** @param {Store} store @param {Overall[]} measures @param {() => void} reveal */
function overviewChart(store, measures, reveal) {
  const { words } = store.atlas;
  const { band } = measures[0];
  const values = measures.flatMap(({ points, hasTotal }) =>
    points.map(({ value }, i) => (hasTotal && !i ? value : Math.min(value, WIDEST_RATIO))),
  );
  const axis = new Axis(values, { band });
  const rows = measures.map(({ key, label, year, points, hasTotal }) => {
    const [total, ends] = hasTotal ? [points[0], points.slice(1)] : [null, points];
    const range = ends.map(({ name, text }) => el("span", {}, isolated(name), " ", text));
    return {
      name: words.commas([label, year]),
      key: `overview ${key}`,
      onChoose: () => store.set({ indicator: key, year }).then(reveal),
      text: [el("b", {}, total?.text ?? NO_FIGURE), el("small", {}, range)],
      marks: [
        ends.length > 1 && axis.line(ends[0].value, ends[1].value, GREY, { opacity: 0.5 }),
        ...ends.map(({ value, colour }) =>
          axis.dot(value, colour, { r: 3.5, ...(value > axis.high && { fill: "#fff" }) }),
        ),
        total && axis.dot(total.value, INK, { r: 5.5, stroke: "#fff" }),
      ],
    };
  });
  const isCut = measures.some(({ points }) => points.some(({ value }) => value > axis.high));
  const caption = [
    words.say("page.overview.caption"),
    band && words.say("page.chart.band"),
    isCut && words.say("page.overview.cut"),
  ];
  return chart("", rowChart(words, axis, rows), caption.filter(Boolean).join(" "));
}

/** @param {HTMLElement} container @param {Store} store @param {() => void} reveal */
export function addOverview(container, store, reveal) {
  // Ratios share an axis and a band only with their own kind.
  const kinds = Map.groupBy(
    store.atlas.about.measures.filter(({ points }) => points.length),
    ({ band }) => String(band),
  );
  container.append(...[...kinds.values()].map((measures) => overviewChart(store, measures, reveal)));
}
