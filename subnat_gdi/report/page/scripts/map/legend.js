// The legend, from the same classes that colour the map.

import { el } from "../dom.js";
import { STAND_IN_HATCH, UNSTABLE_HATCH } from "./styles.js";
/** @import {Scale} from "../data/payload.js" */
/** @import {View} from "../data/view.js" */
/** @import {Styles} from "./styles.js" */
/** @typedef {{label: string, colour?: string, pattern?: string}} Key */

/** What the legend lists beside its bar of steps. @param {View} view @param {Styles} styles */
export function legendKeys({ scale, atlas, words }, { used }) {
  /** @type {Key[]} */
  const keys = scale.edges.length ? [] : scale.labels.map((label, i) => ({ label, colour: scale.colours[i] }));
  keys.push({ label: words.say("page.no_data"), colour: atlas.about.colours.none });
  if (used.hatches & UNSTABLE_HATCH) keys.push({ label: words.say("page.legend.unstable"), pattern: "unstable" });
  if (used.hatches & STAND_IN_HATCH) keys.push({ label: words.say("page.legend.stand_in"), pattern: "stand-in" });
  if (used.flag) keys.push({ label: words.say("page.legend.flagged"), pattern: "outlined" });
  return keys;
}

/** The word over the middle of the bar. A user's own breaks may put the parity class elsewhere. @param {Scale} scale */
export const middleWord = ({ behind, middle }) => (behind.indexOf("") === (behind.length - 1) / 2 ? middle : "");

/** @param {Key[]} keys */
export function keyList(keys) {
  const swatch = (/** @type {Key} */ { colour, pattern }) =>
    el("i", { class: pattern, style: colour && `background:${colour}` });
  return el(
    "ul",
    { class: "keys" },
    keys.map((key) => el("li", {}, swatch(key), key.label)),
  );
}

/** @param {View} view */
function steps({ scale, words }) {
  const { colours, labels, edges, ends } = scale;
  const bar = colours.map((colour, i) =>
    el("span", { style: `background:${colour}`, title: labels[i] }, i > 0 && el("b", {}, edges[i - 1])),
  );
  const sides =
    ends[0] &&
    el(
      "div",
      { class: "ends" },
      [ends[0], middleWord(scale), ends[1]].map((end) => el("span", {}, el("bdi", {}, end))),
    );
  const attributes = {
    class: edges.length > 6 ? "steps many" : "steps",
    role: "img",
    "aria-label": words.commas(labels),
    dir: "ltr",
  };
  return el("div", attributes, sides, el("div", { class: "bar" }, bar));
}

/** @param {View} view @param {Styles} styles */
export function legendContent(view, styles) {
  const { title, edges } = view.scale;
  return [
    el("p", { class: "legend-title" }, title),
    edges.length > 0 && steps(view),
    keyList(legendKeys(view, styles)),
  ];
}
