// Ties the choropleth to the view: framing, pointing, and the legend.

function addMap(map, view, legend) {
  const { atlas } = view;
  const { shapes } = atlas;
  let hasBaseMap = false;
  map.eachLayer((layer) => (hasBaseMap ||= layer instanceof L.TileLayer));
  if (!hasBaseMap) map.attributionControl.remove();
  const layer = new Choropleth(map, shapes, hasBaseMap ? 0.8 : 1);
  const container = map.getContainer();
  const tooltip = el("div", { class: "map-tooltip", role: "tooltip", hidden: "" });
  container.append(tooltip);
  const strayLabels = new Map();
  shapes.place.forEach((place, shape) => {
    if (place < 0 || atlas.depth[place] < shapes.depth) strayLabels.set(shape, shapes.strays[strayLabels.size]);
  });
  let [framed, styled, pointed] = [null, null, -1];

  function frame() {
    const { focus } = view.state;
    // A hidden or collapsed map has no room to fit anything into.
    if (Math.min(map.getSize().x, map.getSize().y) < 60) return;
    const holders = atlas.ancestors(atlas.depth[focus]);
    const box = (focus && layer.extent((shape) => holders[shapes.place[shape]] === focus)) || shapes.frame;
    map.fitBounds([layer.latLng(box[0], box[1]), layer.latLng(box[2], box[3])], { padding: [12, 12], animate: false });
    if (!focus) map.setMinZoom(Math.min(map.getZoom() - 1, 2));
  }

  function point(at) {
    const shape = at && layer.styles ? layer.shapeAt(at) : NO_SHAPE;
    const owner = layer.styles?.owner[shape + 1] ?? -1;
    tooltip.hidden = shape === NO_SHAPE;
    if (owner !== pointed) {
      pointed = owner;
      layer.mark([view.state.selected, owner]);
      const stray = [el("strong", { class: "place" }, isolated(strayLabels.get(shape) ?? "")), el("p", { class: "grade" }, "No data: no row of the table joined this shape.")];
      tooltip.replaceChildren(...(owner >= 0 ? tooltipContent(view, owner) : stray).filter(Boolean));
    }
    if (tooltip.hidden) return;
    const size = map.getSize();
    const beside = (position, extent, room) => Math.max(0, position + 16 + extent > room ? position - 16 - extent : position + 16);
    tooltip.style.translate = `${beside(at.x, tooltip.offsetWidth, size.x)}px ${beside(at.y, tooltip.offsetHeight, size.y)}px`;
  }

  map.on("moveend", () => layer.position() && layer.draw());
  // A phone's address bar changes the height as the page scrolls, which must not undo a zoom.
  map.on("resize", ({ oldSize, newSize }) => (oldSize.x !== newSize.x || oldSize.y < 60) && frame());
  map.on("mousemove", (event) => point(event.containerPoint));
  map.on("mouseout movestart", () => point(null));
  map.on("click", async ({ containerPoint }) => {
    await view.set({ selected: Math.max(-1, layer.styles?.owner[layer.shapeAt(containerPoint) + 1] ?? -1) });
    point(containerPoint);
  });
  // For the keyboard: the arrow keys move the map, and Enter picks what lies at its centre.
  container.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target === container) map.fire("click", { containerPoint: map.getSize().divideBy(2) });
  });

  view.follow(() => {
    point(null);
    layer.marked = [view.state.selected];
    const restyle = styled !== (styled = view.signature("indicator", "view", "focus"));
    if (restyle) {
      layer.styles = null;
      if (framed !== (framed = view.state.focus)) frame();
      layer.position();
      layer.draw(shapeStyles(view));
      legend.replaceChildren(...legendContent(view, layer.styles.used));
      container.setAttribute("aria-label", `Map of ${viewTitle(view)}. Arrow keys move it; Enter picks the place at its centre.`);
    } else layer.mark();
  });
  return { frame, picture: layer.picture.getElement() };
}
