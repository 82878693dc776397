// An average against the spread of its parts, and a place's trend.

const MOST_NAMED_ROWS = 14;
const MOST_ROWS = 160;
const CHART_WIDTH = 340;

function ticks(low, high) {
  const unit = 10 ** Math.floor(Math.log10((high - low) / 4));
  const step = unit * [1, 2, 5, 10, 20].find((size) => (high - low) / (unit * size) <= 5);
  const found = [];
  for (let i = Math.ceil(low / step); i * step <= high; i++) found.push(+(i * step).toFixed(8));
  return found;
}

const clipped = (text, most) => ([...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);

function cellRow(measure, cell, name, marked) {
  const [ratio, low, high] = ["ratio", "low", "high"].map((column) => measure.value(column, cell));
  const firm = measure.label("stability", cell) !== "unstable";
  return { name, ratio, low, high, firm, solid: marked ? marked.has(cell) : firm && measure.value("side", cell) !== 0 };
}

/** `rows` have name, ratio, low, high, firm and solid. */
function spreadChart(atlas, measure, allRows, average, solidMeans) {
  const { band, behind } = measure.about;
  const sorted = allRows.filter((row) => !Number.isNaN(row.ratio)).sort((a, b) => a.ratio - b.ratio);
  if (!sorted.length) return "";
  const thinned = sorted.length > MOST_ROWS;
  const rows = thinned ? Array.from({ length: MOST_ROWS }, (_, i) => sorted[Math.round((i * (sorted.length - 1)) / (MOST_ROWS - 1))]) : sorted;
  const named = rows.length <= MOST_NAMED_ROWS;
  const [left, top, right] = [named ? 112 : 10, 20, CHART_WIDTH - 10];
  const bottom = top + (named ? rows.length * 16 + 4 : 170);
  // Unstable extremes sit at the edge, rather than squeezing everything else.
  const firm = rows.filter((row) => row.firm);
  const span = [...(firm.length ? firm : rows).map((row) => row.ratio), ...band, average].filter(Number.isFinite);
  const pad = (Math.max(...span) - Math.min(...span)) * 0.12 + 0.005;
  const [low, high] = [Math.max(0, Math.min(...span) - pad), Math.max(...span) + pad];
  const x = (value) => left + ((Math.min(high, Math.max(low, value)) - low) / (high - low)) * (right - left);
  const inset = named ? 4 : 18;
  const y = (i) => top + inset + ((i + 0.5) / rows.length) * (bottom - top - 2 * inset);

  const marks = rows.map((row, i) => {
    const colour = row.solid ? atlas.colours[behind[row.ratio < 1 ? 0 : 1]] : "#868c96";
    return svg(
      "g",
      { class: "part" },
      svg("title", {}, `${row.name}: ${number(row.ratio, 3)}`),
      named && svg("text", { x: left - 6, y: y(i) + 3.5, "text-anchor": "end" }, clipped(row.name, 20)),
      !Number.isNaN(row.low) &&
        svg("line", { x1: x(row.low), x2: x(Number.isNaN(row.high) ? high : row.high), y1: y(i), y2: y(i), stroke: colour, opacity: named ? 0.8 : 0.4 }),
      svg("circle", { cx: x(row.ratio), cy: y(i), r: named ? 3.5 : 1.9, stroke: colour, "stroke-width": named ? 1.2 : 0.7, fill: row.solid ? colour : "#fff" }),
    );
  });
  const extreme = (row, attributes) => svg("text", attributes, `${clipped(row.name, 18)} ${number(row.ratio, 2)}`);
  const [first, last] = [rows[0], rows.at(-1)];
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${CHART_WIDTH} ${bottom + 18}`, role: "img", "aria-label": `From ${first.name}, ${number(first.ratio, 3)}, to ${last.name}, ${number(last.ratio, 3)}` },
    svg("rect", { class: "band", x: x(band[0]), width: Math.max(1, x(band[1]) - x(band[0])), y: top, height: bottom - top }),
    ticks(low, high).flatMap((tick) => [
      svg("line", { class: "tick", x1: x(tick), x2: x(tick), y1: top, y2: bottom }),
      svg("text", { x: x(tick), y: bottom + 13, "text-anchor": "middle" }, String(tick)),
    ]),
    Number.isFinite(average) && [
      svg("line", { class: "average", x1: x(average), x2: x(average), y1: top - 4, y2: bottom }),
      svg("text", { class: "strong", x: Math.min(right - 36, Math.max(left + 36, x(average))), y: top - 8, "text-anchor": "middle" }, `Average ${number(average, 3)}`),
    ],
    marks,
    !named && [extreme(first, { class: "extreme", x: x(first.ratio) - 3, y: top + 11 }), extreme(last, { class: "extreme", x: x(last.ratio) + 3, y: bottom - 4, "text-anchor": "end" })],
  );
  const lines = rows.some((row) => !Number.isNaN(row.low)) ? "Lines: 95% intervals. " : "";
  const sample = thinned ? ` Showing ${MOST_ROWS} of ${number(sorted.length)}, evenly spaced.` : "";
  return el("figure", { class: "chart" }, picture, el("figcaption", {}, `Shaded: parity band. ${lines}Solid dots: ${solidMeans}.${sample}`));
}

function placeRows(atlas, measure, cell, depth, marked) {
  const cells = atlas.cellsOf(atlas.year[cell], atlas.group[cell]);
  return atlas.inside(atlas.place[cell], depth).map((place) => cellRow(measure, cells[place], atlas.name(place), marked));
}

function findingChart(atlas, measure, finding) {
  const { cell } = finding;
  const marked = finding.marked && new Set(finding.marked);
  let rows;
  if (finding.dimensions) {
    rows = measure.about.dimensions.map((name) => {
      const ratio = measure.value(name, cell);
      return { name: capitalised(name), ratio, low: NaN, firm: true, solid: ratio < measure.about.band[0] || ratio > measure.about.band[1] };
    });
  } else if (finding.parts) rows = finding.parts.map((part) => cellRow(measure, part, atlas.groups[atlas.group[part]], marked));
  else rows = placeRows(atlas, measure, cell, finding.depth, marked);
  return spreadChart(atlas, measure, rows, measure.value("ratio", cell), marked && finding.tested ? "the gaps that pass the test" : "outside the band");
}

function trendChart({ atlas, measure, group, choices }, place) {
  const points = choices.years
    .map((year) => ({ year: atlas.years[year], ratio: measure.value("ratio", atlas.cellsOf(year, group)[place]) }))
    .filter(({ year, ratio }) => year && !Number.isNaN(ratio));
  if (points.length < 2) return "";
  const { band = [] } = measure.about;
  const values = [...points.map((point) => point.ratio), ...band];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const dates = points.map((point) => parseInt(point.year.match(/\d{4}/), 10));
  const times = dates.every((date, i) => date > (dates[i - 1] ?? 0)) ? dates : points.map((_, i) => i);
  const x = (i) => 46 + ((times[i] - times[0]) / (times.at(-1) - times[0])) * (CHART_WIDTH - 92);
  const y = (value) => 52 - ((value - low) / (high - low || 1)) * 44;
  const words = points.map(({ year, ratio }) => `${year}: ${number(ratio, 3)}`);
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${CHART_WIDTH} 74`, role: "img", "aria-label": words.join("; ") },
    band.length > 0 && svg("rect", { class: "band", x: 46, width: CHART_WIDTH - 92, y: y(band[1]), height: Math.max(1, y(band[0]) - y(band[1])) }),
    svg("polyline", { class: "average", fill: "none", points: points.map((point, i) => `${x(i)},${y(point.ratio)}`).join(" ") }),
    points.map((point, i) => svg("circle", { cx: x(i), cy: y(point.ratio), r: 2.5 }, svg("title", {}, words[i]))),
    [0, points.length - 1].flatMap((i) => [
      svg("text", { class: "strong", x: x(i) + (i ? 7 : -7), y: y(points[i].ratio) + 3.5, "text-anchor": i ? "start" : "end" }, number(points[i].ratio, 3)),
      svg("text", { x: x(i), y: 70, "text-anchor": "middle" }, points[i].year),
    ]),
  );
  return el("figure", { class: "chart trend" }, el("h4", {}, "Trend"), picture);
}
