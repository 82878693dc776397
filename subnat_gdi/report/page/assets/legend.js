// The legend, from the same classes that colour the map.

function legendContent(view, used) {
  const { title, colours, labels, edges, ends } = view.scale;
  const key = (label, attributes) => el("li", {}, el("i", attributes), label);
  const keys = edges.length ? [] : labels.map((label, i) => key(label, { style: `background:${colours[i]}` }));
  keys.push(
    key("No data", { style: `background:${view.atlas.colours.none}` }),
    used.unstable && key("Unstable: too little data", { class: "unstable" }),
    used.standIn && key("Uses a stand-in", { class: "stand-in" }),
    used.flag && key("Flagged by the audit", { class: "outlined" }),
  );
  const steps = colours.map((colour, i) =>
    el("span", { style: `background:${colour}`, title: labels[i] }, i > 0 && el("b", {}, edges[i - 1])),
  );
  const bar = el(
    "div",
    { class: "steps", role: "img", "aria-label": labels.join("; ") },
    ends[0] && el("div", { class: "ends" }, el("span", {}, `← ${ends[0]}`), el("span", {}, "Parity"), el("span", {}, `${ends[1]} →`)),
    el("div", { class: "bar" }, steps),
  );
  return [el("p", { class: "legend-title" }, title), edges.length > 0 && bar, el("ul", {}, keys.filter(Boolean))].filter(Boolean);
}

function viewTitle({ atlas, state, depth }) {
  const when = [state.year, state.group].filter(Boolean).join(", ");
  const shown = Math.min(depth, atlas.shapes?.depth ?? depth);
  return `${atlas.labelOf(state.indicator)}${when && `, ${when}`}${shown ? `: ${atlas.nouns[shown]}` : ""}`;
}
