// The map by itself, with its controls and legend laid over it.

import { addControls } from "./controls.js";
import { Atlas } from "./data/atlas.js";
import { Store } from "./data/store.js";
import { el } from "./dom.js";
import { LiveMap } from "./map/map.js";

/** @param {L.Map} map @param {string} owner The name under which the page holds this map's blocks. */
export async function start(map, owner) {
  const atlas = await Atlas.open(owner);
  const store = await Store.open(atlas);
  if (!atlas.shapes) return;
  /** @param {L.ControlPosition} position @param {HTMLElement} box */
  function putInCorner(position, box) {
    box.classList.add("map-box");
    box.dir = atlas.about.language.direction;
    L.DomEvent.disableClickPropagation(box);
    Object.assign(new L.Control({ position }), { onAdd: () => box }).addTo(map);
  }
  const [controls, title, legend] = [el("div", { class: "controls" }), el("strong"), el("div", { class: "legend" })];
  const credits = el("p", { class: "credits" });
  putInCorner("topright", controls);
  putInCorner("bottomleft", el("div", {}, title, legend, credits));
  addControls(controls, store);
  const live = new LiveMap(map, store, atlas.shapes, legend);
  store.follow(({ measure }) => {
    title.textContent = live.title();
    credits.textContent = [measure.about.direction, ...atlas.about.credits].join(" ");
  });
  document.documentElement.dataset.ready = "true";
}
