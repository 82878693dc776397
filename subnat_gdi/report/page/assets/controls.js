// The switches for indicator, view, year, group and level.

function addControls(container, view) {
  const { atlas } = view;
  const levelName = (depth) => (depth ? capitalised(atlas.nouns[depth]) : "Overall");
  const distinctLevel = (depth) =>
    atlas.nouns.filter((noun) => noun === atlas.nouns[depth]).length > 1 && depth ? atlas.levels[depth] : levelName(depth);
  const options = {
    indicator: () => atlas.measures.map(({ name, label }) => [name, label]),
    view: () => (atlas.shapes ? Object.entries(view.measure.about.views).map(([key, { name }]) => [key, name]) : []),
    year: () => view.choices.years.map((year) => [atlas.years[year], atlas.years[year] || "Undated"]),
    group: () => view.choices.groups.map((group) => [atlas.groups[group], atlas.groups[group] || "Everyone"]),
    level: () => view.choices.depths.map((depth) => [atlas.levels[depth], distinctLevel(depth)]),
  };
  for (const [key, choices] of Object.entries(options)) {
    const select = el("select", { name: key, onchange: () => view.set({ [key]: select.value }) });
    const label = el("label", { class: "control" }, el("span", {}, capitalised(key)), select);
    container.append(label);
    let shown;
    view.follow(() => {
      const pairs = choices();
      // Rebuilding an unchanged list would close it under the keyboard.
      if (shown !== (shown = JSON.stringify(pairs))) select.replaceChildren(...pairs.map(([value, text]) => el("option", { value }, text)));
      select.value = key === "level" ? atlas.levels[view.depth] : view.state[key];
      label.hidden = pairs.length < 2;
    });
  }
}
