// Everything about the chosen place.

function rankText({ measure, atlas }, cell) {
  const [low, high, among] = ["rank_low", "rank_high", "ranked_among"].map((name) => measure.value(name, cell));
  const side = measure.label("ranked_for", cell);
  if (!side || Number.isNaN(among)) return [];
  const rank = Number.isNaN(low) ? number(measure.value("rank", cell)) : low === high ? number(low) : `${number(low)} to ${number(high)}`;
  return [`Rank, worst first, for ${atlas.people[side]}`, `${rank} of ${number(among)}`];
}

function panelContent(view, place) {
  const { atlas, measure, cells } = view;
  const cell = cells[place];
  const parent = atlas.parent[place];
  const closed = measure.value("closed", cell);
  const driver = measure.about.views.driver?.labels[measure.value("class_driver", cell)];
  const more = [
    rankText(view, cell),
    [measure.about.views.people?.title, view.state.view !== "people" && measure.about.views.people && aboutPeople(measure, cell)],
    [`With the ${driver?.toLowerCase()} gap closed`, driver && number(closed, 3)],
    ["Capped", measure.label("capped", cell).replaceAll("_", " ")],
    [parent >= 0 && isolated(atlas.name(parent)), parent >= 0 && number(measure.value("ratio", cells[parent]), 3)],
  ].filter(([, text]) => text);
  const below = atlas.depth[place] + 1;
  const hasParts = view.choices.depths.includes(below) && atlas.inside(place, below).length > 0;
  const entered = view.state.focus === place && view.depth >= below;
  return [
    el("button", { class: "close", "aria-label": "Close", onclick: () => view.set({ selected: -1 }) }, "×"),
    placeHeading(view, place, "h3"),
    el("p", { class: "gap" }, [atlas.labelOf(view.state.indicator), gapText(view, cell).toLowerCase()].filter(Boolean).join(": ")),
    measure.value("given", cell) > 0 && factList([...facts(view, cell), ...more]),
    gradeLine(view, cell),
    trendChart(view, place),
    hasParts && cell >= 0 && measure.about.band && spreadChart(atlas, measure, placeRows(atlas, measure, cell, below), measure.value("ratio", cell), "outside the band"),
    hasParts && !entered && el("button", { class: "enter", onclick: () => view.enter(place) }, `Show its ${atlas.nouns[below]}`),
  ].filter(Boolean);
}

function addPanel(panel, view) {
  view.follow(({ state }) => {
    const hadFocus = panel.contains(document.activeElement);
    panel.hidden = state.selected < 0;
    panel.replaceChildren(...(panel.hidden ? [] : panelContent(view, state.selected)));
    if (!panel.hidden) panel.parentElement.scrollTop = 0;
    if (hadFocus && !panel.hidden) panel.focus({ preventScroll: true });
  });
}

function addBreadcrumb(nav, view) {
  const { atlas } = view;
  view.follow(({ state }) => {
    const steps = atlas.lineage(state.focus).map((place) =>
      place === state.focus
        ? el("span", { "aria-current": "location" }, isolated(atlas.name(place)))
        : el("button", { class: "link", onclick: () => view.enter(place) }, isolated(atlas.name(place))),
    );
    nav.replaceChildren(...(state.focus ? steps.flatMap((step, i) => (i ? [" › ", step] : [step])) : []));
  });
}
