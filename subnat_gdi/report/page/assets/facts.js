// One cell's figures in words, for the tooltip, the panel and the table.

const ratioName = ({ about }) => (about.isIndex ? "Index" : about.isGdi ? "GDI" : "Ratio");

function valueText(measure, side, cell) {
  const { unit, decimals } = measure.about;
  const value = measure.value(side, cell);
  return number(value, decimals) + (!unit || Number.isNaN(value) ? "" : unit === "%" ? unit : ` ${unit}`);
}

function intervalText(measure, cell) {
  const [low, high] = ["low", "high"].map((limit) => measure.value(limit, cell));
  if (Number.isNaN(low)) return "";
  return Number.isNaN(high) ? `${number(low, 3)} or more` : `${number(low, 3)} to ${number(high, 3)}`;
}

function gapText({ measure, atlas }, cell) {
  const side = measure.value("side", cell);
  if (Number.isNaN(side)) return "";
  if (side === 0) return measure.value("low_level", cell) ? "Parity at a low level" : "Parity";
  return capitalised(`${atlas.people[measure.about.behind[(side + 1) / 2]]} behind`);
}

const peopleAffected = (measure, cell) => measure.value("people_digits", cell) * 10 ** measure.value("people_exponent", cell);

/** Pairs of a label and its text, leaving out those with nothing to say. */
function facts(view, cell) {
  const { measure, atlas, state } = view;
  const { isIndex, isGdi, parts, dimensions = [] } = measure.about;
  const pairs = isIndex
    ? parts.map((part) => [capitalised(part.replaceAll("_", " ")), number(measure.value(part, cell), 3)])
    : ["female", "male"].map((side) => [atlas.sides[side] + (isGdi ? " HDI" : ""), valueText(measure, side, cell)]);
  pairs.push([ratioName(measure), number(measure.value("ratio", cell), 3)], ["95% interval", intervalText(measure, cell)]);
  if (dimensions.includes(state.view)) pairs.push([`${view.scale.name} ratio`, number(measure.value(state.view, cell), 3)]);
  else if (state.view === "people") pairs.push([view.scale.title, aboutPeople(measure, cell)]);
  else if (!view.scale.edges.length && state.view !== "stability") pairs.push([view.scale.name, view.scale.labels[view.classes[cell]]]);
  return pairs.filter(([, text]) => text);
}

function aboutPeople(measure, cell) {
  const people = peopleAffected(measure, cell);
  return people > 0 ? `about ${number(people)}` : "";
}

const factList = (pairs) => el("dl", { class: "facts" }, pairs.flatMap(([label, text]) => [el("dt", {}, label), el("dd", {}, text)]));

function placeHeading({ atlas }, place, tag) {
  const parent = atlas.parent[place];
  return el(tag, { class: "place" }, isolated(atlas.name(place)), parent > 0 && el("small", {}, " ", isolated(atlas.name(parent))));
}

function gradeLine({ measure }, cell) {
  if (cell < 0 || !measure.value("given", cell)) return el("p", { class: "grade" }, "No data.");
  const flag = measure.label("flag", cell);
  return el(
    "p",
    { class: "grade" },
    el("b", {}, `${capitalised(measure.label("stability", cell))}. `),
    measure.label("reason", cell),
    flag && el("b", { class: "flagged" }, `Flagged: ${flag.toLowerCase()}.`),
  );
}

function tooltipContent(view, place) {
  const cell = view.cells[place];
  const gap = gapText(view, cell);
  const known = view.measure.value("given", cell) > 0;
  return [placeHeading(view, place, "strong"), gap && el("p", { class: "gap" }, gap), known && factList(facts(view, cell)), gradeLine(view, cell)];
}
