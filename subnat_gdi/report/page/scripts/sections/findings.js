// The audit's findings: each gets a chart, and can take the map and the table to its places.

import { partOf, placeParts, spreadChart } from "../charts/spread.js";
import { NONE } from "../data/atlas.js";
import { byId, find, nextPaint, redraw } from "../dom.js";
/** @import {Source} from "../data/figures.js" */
/** @import {Atlas} from "../data/atlas.js" */
/** @import {Store} from "../data/store.js" */

const MORE_AT_ONCE = 9;

/** @param {Source} source @param {number} cell */
function dimensionParts({ measure, words }, cell) {
  return measure.about.dimensions.map(({ key, label }) => {
    const { band, arms, views } = measure.about;
    const value = measure.value(key, cell);
    const colour = arms[(views[key].ways[measure.value(`class_${key}`, cell)] + 1) / 2]?.colour;
    const text = () => words.number(value, 3);
    return { name: label, text, value, relative: value, limits: [NaN, NaN], band, isUsable: true, colour };
  });
}

/** @param {Atlas} atlas @param {number} position */
async function findingChart(atlas, position) {
  const { indicator, cell, depth, groupCells, tested } = atlas.about.findings[position];
  const source = { atlas, words: atlas.words, measure: await atlas.measure(indicator) };
  const marked = atlas.markedCells(position).size ? atlas.markedCells(position) : null;
  const solidMeans = atlas.words.say(marked && tested ? "page.chart.solid_tested" : "page.chart.solid_outside");
  if (depth) return spreadChart(source, placeParts(source, cell, depth, marked), cell, solidMeans);
  const groups = groupCells?.map((part) => partOf(source, part, atlas.groupName(atlas.group[part]), marked));
  return spreadChart(source, groups ?? dimensionParts(source, cell), cell, solidMeans);
}

/** The state that shows a finding. @param {Atlas} atlas @param {number} position */
function stateOf(atlas, position) {
  const { indicator, cell, depth, groupCells, across } = atlas.about.findings[position];
  const { years, groups, levels } = atlas.about;
  const place = atlas.place[cell];
  // A finding across groups opens on one that it rests on; the panel shows them all.
  const opened = groupCells
    ? (groupCells.find((part) => atlas.markedCells(position).has(part)) ?? groupCells[0])
    : cell;
  const shared = { indicator, view: "", year: years[atlas.year[opened]], group: groups[atlas.group[opened]] };
  if (depth) return { ...shared, focus: place, selected: NONE, level: levels[depth], across };
  const focus = place === atlas.root ? place : atlas.parent[place];
  return { ...shared, focus, selected: place, level: levels[Math.max(atlas.depth[place], 1)], across: "" };
}

/** @param {Store} store @param {() => void} reveal Brings the map, or else the table, on screen. */
export async function addFindings(store, reveal) {
  const cards = [...document.querySelectorAll(".finding")];
  const more = byId("more");
  let opened = 0;

  /** The cards open at once, and get their charts a frame apart, so that the page keeps answering. @param {number} count */
  async function openMore(count) {
    const fresh = [...cards.entries()].slice(opened, opened + count);
    opened += fresh.length;
    more.hidden = opened === cards.length;
    byId("all-shown")?.toggleAttribute("hidden", !more.hidden);
    for (const [position, card] of fresh) {
      card.removeAttribute("data-later");
      find(card, ".show").onclick = () => store.set(stateOf(store.atlas, position)).then(reveal);
    }
    for (const [position, card] of fresh) {
      await nextPaint();
      redraw(find(card, ".spread"), await findingChart(store.atlas, position));
    }
  }

  more.onclick = () => {
    const first = cards[opened];
    openMore(MORE_AT_ONCE);
    find(first, ".show").focus({ preventScroll: true });
  };
  await openMore(cards.filter((card) => !card.hasAttribute("data-later")).length);
}
