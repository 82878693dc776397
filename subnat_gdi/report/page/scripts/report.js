// Puts the report together.

import { keepInAddress, stateInAddress } from "./address.js";
import { addControls } from "./controls.js";
import { Atlas } from "./data/atlas.js";
import { Store } from "./data/store.js";
import { byId, contextOf, el, find, nextPaint, redraw } from "./dom.js";
import { leaveScrollingToPage, sizeFrame, underButtons } from "./map/frame.js";
import { LiveMap } from "./map/map.js";
import { savePicture } from "./map/picture.js";
import { addSearch } from "./search.js";
import { behindContent, isOfLevels } from "./sections/behind.js";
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

// In pixels. In a low window, a map that ended above the fold would be too small to read.
const [LEAST_ROOM, UNDER_THE_MAP] = [340, 8];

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
  const top = () => map.getContainer().getBoundingClientRect().top + scrollY;
  const room = () => Math.max(LEAST_ROOM, innerHeight - top() - UNDER_THE_MAP);
  const live = new LiveMap(map, store, shapes, {
    title: find(byId("figure"), ".view-title"),
    legend: byId("legend"),
    notes: byId("reading"),
    hasPanel: true,
    size: () => sizeFrame(map, shapes, room),
    covered: () => underButtons(map),
  });
  let width = innerWidth;
  addEventListener("resize", () => width !== innerWidth && ((width = innerWidth), live.resize()));
  addBreadcrumb(byId("breadcrumb"), store);
  const frame = find(byId("figure"), ".map-frame");
  map.on("zoomend dragend", () => frame.classList.add("moved"));
  byId("reframe").onclick = () => (live.fit(), frame.classList.remove("moved"));
  byId("save-png").onclick = () => savePicture(live, "png");
  byId("save-svg").onclick = () => savePicture(live, "svg");
  addEventListener("beforeprint", () => copyForPrint(live));
  leaveScrollingToPage(map);
}

/** Each section follows the view, and is left out of one in which it has nothing to say. @param {Store} store @param {Choose} choose */
function addCharts(store, choose) {
  /** @type {Record<string, (view: View, choose: Choose) => Content>} */
  const contents = { behind: behindContent, change: changeContent, sure: certaintyContent };
  for (const [id, contentOf] of Object.entries(contents)) {
    const [section, link] = [byId(id), find(document, `#contents [href="#${id}"]`)];
    if (!section) continue;
    store.followInSight(section, (view) => {
      const [content, told] = [contentOf(view, choose), find(section, ".told")];
      told.hidden = !(view.isOfSubject && view.state.focus === view.atlas.root && told.children.length);
      section.hidden = link.hidden = !content && told.hidden;
      if (id === "behind") {
        const heading = view.words.say(isOfLevels(view) ? "page.heading.need" : "page.heading.widest");
        find(section, "h2").textContent = link.textContent = heading;
      }
      find(section, ".subject").textContent = view.title(view.depth, view.subject(id === "change" ? "" : undefined));
      redraw(find(section, ".charts"), content);
    });
  }
}

/** Beside another indicator's map, its own sentence takes the story's place. @param {View} view */
function showLead({ atlas, words, state }) {
  const { subject, overview } = atlas.about;
  const other = state.indicator !== subject.indicator && overview.find(({ key }) => key === state.indicator);
  const isAbout = other && other.sentence && other.year === state.year && other.group === state.group;
  byId("story").hidden = Boolean(other);
  byId("other").textContent = isAbout ? words.say("page.sentence", { text: other.sentence }) : "";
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
  const atlas = await Atlas.open("page");
  const store = await Store.open(atlas, stateInAddress(atlas));
  const search = /** @type {HTMLInputElement} */ (byId("search"));
  const panel = new Panel(byId("panel"), store, map?.getContainer() ?? search);
  const reveal = () => find(document, map ? "#figure" : "#places").scrollIntoView({ block: "start" });
  const open = (/** @type {Promise<void>} */ change) => panel.openAfter(change).then(() => map && reveal());
  const choose = (/** @type {number} */ selected) => open(store.set({ selected }));

  addControls(byId("switches"), store);
  addSearch(search, byId("matches"), atlas, (place) => open(store.visit(place)));
  for (const line of document.querySelectorAll(".scope")) addScope(/** @type {HTMLElement} */ (line), store);
  if (map && atlas.shapes) addMap(map, store, atlas.shapes);
  else store.follow((view) => (byId("reading").textContent = view.notes()));
  store.follow((view) => (find(byId("places"), ".view-title").textContent = view.title()));
  store.follow(showLead);
  keepInAddress(store);
  addContents();
  document.documentElement.dataset.ready = "true";

  // The map's colours, and then its names, are on the screen before the table and the charts are begun.
  await nextPaint().then(nextPaint);
  new Table(byId("places"), store, choose);
  if (byId("found")) await addFindings(store, reveal);
  if (byId("overview")) addOverview(find(byId("overview"), ".charts"), store, reveal);
  addCharts(store, choose);
  if (byId("plan")) await addTargeting(byId("plan"), store, open);
  document.documentElement.dataset.complete = "true";
}
