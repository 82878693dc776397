// Puts the report together, and keeps its view in the address.

function stateInAddress(view) {
  const state = view.opening();
  for (const [key, text] of new URLSearchParams(location.hash.slice(1))) {
    if (Object.hasOwn(state, key)) state[key] = typeof state[key] === "number" ? Number(text) : text;
  }
  return state;
}

function keepInAddress(view) {
  let first = true;
  view.follow(({ state }) => {
    const hash = `#${new URLSearchParams(state)}`;
    if (!first && hash !== location.hash) history.replaceState(null, "", hash);
    first = false;
  });
  addEventListener("hashchange", () => location.hash.includes("=") && view.set(stateInAddress(view)));
}

function addFindings(view, reveal) {
  const { atlas } = view;
  const cards = [...document.querySelectorAll(".finding")];
  async function open(card, finding) {
    card.removeAttribute("data-later");
    const { cell, indicator } = finding;
    const place = atlas.place[cell];
    const go = () => {
      const shared = { indicator, view: "ratio", year: atlas.years[atlas.year[cell]], group: atlas.groups[atlas.group[cell]] };
      const within = { focus: place, selected: -1, level: atlas.levels[finding.depth] };
      const among = { focus: Math.max(atlas.parent[place], 0), selected: place, level: atlas.levels[atlas.depth[place]] };
      view.set({ ...shared, ...(finding.depth ? within : among) }).then(reveal);
    };
    card.querySelector("button").onclick = card.querySelector(".spread").onclick = go;
    card.querySelector(".spread").replaceChildren(findingChart(atlas, await atlas.measure(indicator), finding));
  }
  let shown = 0;
  function showMore(count) {
    const next = cards.slice(shown, shown + count).map((card, i) => open(card, atlas.findings[shown + i]));
    shown += next.length;
    byId("more").hidden = shown >= cards.length;
    return Promise.all(next);
  }
  byId("more").onclick = () => showMore(10);
  return () => showMore(cards.filter((card) => !card.hasAttribute("data-later")).length);
}

async function start(map) {
  const view = new View(await Atlas.open("report"));
  const reveal = () => byId(map ? "figure" : "places").scrollIntoView({ block: "nearest" });
  addControls(byId("switches"), view);
  addSearch(byId("search"), byId("matches"), view);
  addBreadcrumb(byId("breadcrumb"), view);
  view.follow(() => document.querySelectorAll(".view-title").forEach((title) => (title.textContent = viewTitle(view))));
  if (map) {
    const { frame, picture } = addMap(map, view, byId("legend"));
    byId("reframe").onclick = frame;
    // The wheel and one finger scroll the page until the map has been chosen.
    const grabbing = [map.scrollWheelZoom, L.Browser.mobile && map.dragging].filter(Boolean);
    const grab = (on) => grabbing.forEach((handler) => (on ? handler.enable() : handler.disable()));
    grab(false);
    map.on("focus click", () => grab(true)).on("blur", () => grab(false));
    // Paper gets a still copy, which scales to the page as a live map cannot.
    addEventListener("beforeprint", () => {
      const still = Object.assign(byId("still"), { width: picture.width, height: picture.height });
      still.getContext("2d").drawImage(picture, 0, 0);
    });
  }
  addPanel(byId("panel"), view);
  addTable(byId("places"), view, (place) => view.set({ selected: place }).then(() => byId(map ? "figure" : "panel").scrollIntoView({ block: "nearest" })));
  keepInAddress(view);
  const showFindings = addFindings(view, reveal);
  await view.set(stateInAddress(view));
  document.documentElement.dataset.ready = "true";
  // The map is on the screen before the charts beside it are begun.
  requestAnimationFrame(() => setTimeout(showFindings));
}
