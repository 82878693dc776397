// The figures of the places in view. Only one page is ever in the document, so size does not slow it.

const PAGE_ROWS = 15;
const ROWS_SORTED_AT_ONCE = 20000;

/** Each column has a title, what it sorts by, what it shows, and what it puts in a CSV file. */
function tableColumns(view) {
  const { atlas, measure, cells, depth } = view;
  const { isIndex, isGdi, parts } = measure.about;
  const text = (title, get) => ({ title, key: get, show: get, isText: true });
  const figure = (title, name, show) => ({
    title,
    key: (place) => measure.value(name, cells[place]),
    show: show ?? ((place) => number(measure.value(name, cells[place]), 3)),
  });
  const sides = ["female", "male"].map((side) => figure(atlas.sides[side] + (isGdi ? " HDI" : ""), side, (place) => valueText(measure, side, cells[place])));
  return [
    text("Place", (place) => atlas.name(place)),
    depth > 1 && text("In", (place) => atlas.name(atlas.parent[place])),
    { ...figure(ratioName(measure), "ratio"), isMain: true },
    ...(isIndex ? parts.map((part) => figure(capitalised(part.replaceAll("_", " ")), part)) : [...sides, figure("Low", "low"), figure("High", "high")]),
    !isIndex && text("Gap", (place) => gapText(view, cells[place])),
    view.state.view === "people" && { title: view.scale.title, key: (p) => peopleAffected(measure, cells[p]), show: (p) => number(peopleAffected(measure, cells[p])) },
    !view.scale.edges.length && view.state.view !== "stability" && text(view.scale.name, (place) => view.scale.labels[view.classes[cells[place]]] ?? ""),
    text("Stability", (place) => measure.label("stability", cells[place])),
  ].filter(Boolean);
}

function sortedPlaces(view, column, direction) {
  const { atlas, cells, measure } = view;
  const given = measure.column("given", Int8Array);
  const places = atlas.inside(view.state.focus, view.depth).filter((place) => given[cells[place]]);
  const keys = places.map(column.key);
  const collate = new Intl.Collator("en", { numeric: true }).compare;
  const compare = column.isText ? (a, b) => (a === b ? 0 : collate(a, b)) : (a, b) => a - b;
  // Missing figures go last, and unstable ones just before them, so that noise never heads the list.
  const tier = places.map((place, i) =>
    column.isText ? 0 : Number.isNaN(keys[i]) ? 2 : +(measure.label("stability", cells[place]) === "unstable"),
  );
  return [...places.keys()].sort((a, b) => tier[a] - tier[b] || direction * compare(keys[a], keys[b]) || a - b).map((i) => places[i]);
}

function csvCell(value) {
  if (typeof value === "number") return Number.isNaN(value) ? "" : String(value);
  // A spreadsheet would run a cell that starts like a formula.
  return `"${(/^[=+\-@\t\r]/.test(value) ? `'${value}` : value).replaceAll('"', '""')}"`;
}

function download(view, columns, places) {
  const { atlas, state } = view;
  const context = [["Indicator", state.indicator], ["Year", state.year], ["Group", state.group], ["Note", atlas.invented ? atlas.credits[0] : ""]].filter(([, text]) => text);
  const lines = [
    ["Key", ...columns.map((column) => column.title), ...context.map(([title]) => title)],
    ...places.map((place) => [atlas.keys[place], ...columns.map((column) => column.key(place)), ...context.map(([, text]) => text)]),
  ].map((row) => `${row.map(csvCell).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", lines.join("")], { type: "text/csv" }));
  el("a", { href, download: `${state.indicator}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
}

function addTable(section, view, onChoose) {
  const table = section.querySelector("table");
  let [sortBy, direction, page, places, columns, listed, inSight, stale] = [null, 1, 0, [], [], null, false, true];

  function refresh() {
    stale = false;
    columns = tableColumns(view);
    const column = columns.find(({ title }) => title === sortBy) ?? columns.find(({ isMain }) => isMain);
    if (listed !== (listed = view.signature("indicator", "focus") + column.title + direction)) {
      places = sortedPlaces(view, column, direction);
      page = 0;
    }
    show(column);
  }

  function show(sorted) {
    const start = page * PAGE_ROWS;
    const heading = (column) => {
      const order = column === sorted && (direction > 0 ? "ascending" : "descending");
      const sort = () => {
        [sortBy, direction] = [column.title, column === sorted ? -direction : 1];
        refresh();
        table.querySelector("[aria-sort] button").focus();
      };
      return el("th", { scope: "col", "aria-sort": order, class: !column.isText && "figure" }, el("button", { onclick: sort }, column.title));
    };
    const row = (place) => {
      const shade = view.scale.colours[view.classes[view.cells[place]]] ?? view.atlas.colours.none;
      const link = el("button", { class: "link", onclick: () => onChoose(place) }, el("i", { style: `background:${shade}` }), isolated(columns[0].show(place)));
      const cells = columns.slice(1).map((column) => el("td", { class: !column.isText && "figure" }, isolated(column.show(place))));
      return el("tr", { class: place === view.state.selected && "chosen" }, el("th", { scope: "row" }, link), cells);
    };
    table.replaceChildren(el("thead", {}, el("tr", {}, columns.map(heading))), el("tbody", {}, places.slice(start, start + PAGE_ROWS).map(row)));
    byId("rows").textContent = `${number(Math.min(start + 1, places.length))}–${number(Math.min(start + PAGE_ROWS, places.length))} of ${number(places.length)}`;
    byId("previous").disabled = page === 0;
    byId("next").disabled = start + PAGE_ROWS >= places.length;
  }

  function turnTo(wanted) {
    page = wanted;
    refresh();
  }

  function catchUp() {
    refresh();
    const position = places.indexOf(view.state.selected);
    if (position >= 0) turnTo(Math.floor(position / PAGE_ROWS));
  }

  byId("previous").onclick = () => turnTo(page - 1);
  byId("next").onclick = () => turnTo(page + 1);
  byId("download").onclick = () => (refresh(), download(view, columns, places));
  // A very long table is sorted only when somebody looks at it.
  const attend = () => stale && view.measure && catchUp();
  new IntersectionObserver(([entry]) => (inSight = entry.isIntersecting) && attend(), { rootMargin: "-60px" }).observe(table);
  section.addEventListener("focusin", attend);
  addEventListener("beforeprint", attend);
  view.follow(() => {
    stale = true;
    if (view.cells.length <= ROWS_SORTED_AT_ONCE) catchUp();
    else if (inSight) setTimeout(attend, 50);
  });
}
