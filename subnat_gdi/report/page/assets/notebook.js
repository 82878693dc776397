// The map by itself, with its controls and legend laid over it.

async function start(map, owner) {
  const view = new View(await Atlas.open(owner));
  const corner = (position, className) => {
    const box = el("div", { class: `map-box ${className}` });
    L.DomEvent.disableClickPropagation(box);
    Object.assign(L.control({ position }), { onAdd: () => box }).addTo(map);
    return box;
  };
  addControls(corner("topright", "controls"), view);
  const [title, legend] = [el("strong"), el("div", { class: "legend" })];
  corner("bottomleft", "").append(title, legend, el("p", { class: "credits" }, view.atlas.credits.join(" ")));
  view.follow(() => (title.textContent = viewTitle(view)));
  addMap(map, view, legend);
  await view.set({});
  document.documentElement.dataset.ready = "true";
}
