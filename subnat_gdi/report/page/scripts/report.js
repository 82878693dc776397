// Puts the report together.

import { keepInAddress, stateInAddress } from "./address.js";
import { addControls } from "./controls.js";
import { Atlas } from "./data/atlas.js";
import { Store } from "./data/store.js";
import { byId, contextOf, el, find, nextPaint, redraw } from "./dom.js";
import { LiveMap } from "./map/map.js";
import { savePicture } from "./map/picture.js";
import { addSearch } from "./search.js";
import { behindContent } from "./sections/behind.js";
import { certaintyContent } from "./sections/certainty.js";
import { changeContent } from "./sections/change.js";
import { addFindings } from "./sections/findings.js";
import { addOverview } from "./sections/overview.js";
import { Panel } from "./sections/panel.js";
import { addBreadcrumb, addScope } from "./sections/scope.js";
import { Table } from "./sections/table.js";
import { addTargeting } from "./sections/targeting.js";
/** @import {Shapes} from "./data/payload.js" */
/** @import {View} from "./data/view.js" */
/** @import {Content} from "./dom.js" */
/** @import {Choose} from "./sections/behind.js" */

/** Paper gets a still copy, which scales to the page as a live map cannot. @param {LiveMap} live */
function copyForPrint({ layer }) {
  const { width, height } = layer.picture;
  const canvas = el("canvas", { width, height });
  contextOf(canvas).drawImage(layer.picture, 0, 0);
  const writing = /** @type {SVGElement} */ (layer.writing.cloneNode(true));
  writing.removeAttribute("style");
  writing.setAttribute("class", "writing");
  redraw(byId("still"), canvas, writing);
}

/** @param {L.Map} map @param {Store} store @param {Shapes} shapes */
function addMap(map, store, shapes) {
  const live = new LiveMap(map, store, shapes, byId("legend"));
  store.follow(() => (find(byId("figure"), ".view-title").textContent = live.title()));
  byId("rescaled").hidden = !shapes.rescaled;
  addBreadcrumb(byId("breadcrumb"), store);
  byId("reframe").onclick = () => live.fit();
  byId("save-png").onclick = () => savePicture(live, "png");
  byId("save-svg").onclick = () => savePicture(live, "svg");
  addEventListener("beforeprint", () => copyForPrint(live));
  // The wheel and one finger scroll the page until the map has been chosen.
  const handlers = L.Browser.mobile ? [map.scrollWheelZoom, map.dragging] : [map.scrollWheelZoom];
  const release = () => handlers.forEach((handler) => handler.disable());
  map.on("focus click", () => handlers.forEach((handler) => handler.enable())).on("blur", release);
  release();
}

/** @param {Store} store @param {Choose} choose */
function addCharts(store, choose) {
  /** @type {Record<string, (view: View, choose: Choose) => Content>} */
  const contents = { behind: behindContent, change: changeContent, sure: certaintyContent };
  for (const [id, content] of Object.entries(contents)) {
    const section = byId(id);
    if (!section) continue;
    store.followInSight(section, (view) => {
      find(section, ".subject").textContent = view.title(view.depth, view.subject(id === "change" ? "" : undefined));
      redraw(find(section, ".charts"), content(view, choose));
    });
  }
}

/** The address holds the view, so links within the page scroll without changing it. */
function addContents() {
  for (const link of document.querySelectorAll("#contents a")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      const section = find(document, link.getAttribute("href") ?? "");
      section.scrollIntoView();
      section.focus({ preventScroll: true });
    });
  }
}

/** @param {L.Map?} map */
export async function start(map) {
  const atlas = await Atlas.open("report");
  const store = await Store.open(atlas, stateInAddress(atlas));
  const search = /** @type {HTMLInputElement} */ (byId("search"));
  const panel = new Panel(byId("panel"), store, map?.getContainer() ?? search);
  const reveal = () => find(document, map ? "#figure .view-title" : "#places").scrollIntoView({ block: "start" });
  const open = (/** @type {Promise<void>} */ change) => panel.openAfter(change).then(() => map && reveal());
  const choose = (/** @type {number} */ selected) => open(store.set({ selected }));

  addControls(byId("switches"), store);
  addSearch(search, byId("matches"), atlas, (place) => open(store.visit(place)));
  if (map && atlas.shapes) addMap(map, store, atlas.shapes);
  for (const line of document.querySelectorAll(".scope")) addScope(/** @type {HTMLElement} */ (line), store);
  store.follow((view) => {
    const { meaning, direction, caveats } = view.measure.about;
    byId("reading").textContent = [...new Set([meaning, direction, view.scale.note, ...caveats])].join(" ");
    find(byId("places"), ".view-title").textContent = view.title();
  });
  new Table(byId("places"), store, choose);
  keepInAddress(store);
  addContents();
  document.documentElement.dataset.ready = "true";

  // The map is on the screen before the charts are begun.
  await addFindings(store, reveal);
  await nextPaint();
  if (byId("overview")) addOverview(find(byId("overview"), ".charts"), store, reveal);
  addCharts(store, choose);
  if (byId("plan")) await addTargeting(byId("plan"), atlas);
  document.documentElement.dataset.complete = "true";
}
