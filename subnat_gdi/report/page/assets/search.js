// Finds a place by its name or code.

const MOST_MATCHES = 8;
const searchable = (text) => text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f\u064b-\u0652]/g, "");

function matchingPlaces(atlas, typed) {
  const wanted = searchable(typed.trim());
  if (!wanted) return [];
  const names = atlas.remember("searchable", () => atlas.keys.map((_, place) => searchable(atlas.name(place))));
  const tiers = [[], [], []];
  names.forEach((name, place) => {
    const at = name.indexOf(wanted);
    const tier = name === wanted || atlas.keys[place] === typed.trim() ? 0 : at === 0 ? 1 : at > 0 ? 2 : -1;
    if (tier >= 0 && tiers[tier].length < MOST_MATCHES) tiers[tier].push(place);
  });
  return tiers.flat().slice(0, MOST_MATCHES);
}

function addSearch(input, list, view) {
  let [matches, active] = [[], 0];
  function show() {
    const options = matches.map((place, i) =>
      el("li", { id: `match-${i}`, role: "option", "aria-selected": String(i === active), onmousedown: () => choose(place) }, placeHeading(view, place, "span")),
    );
    list.replaceChildren(...(options.length ? options : [el("li", { class: "empty" }, "No place of that name")]));
    list.hidden = !input.value.trim();
    input.setAttribute("aria-expanded", String(!list.hidden));
    input.setAttribute("aria-activedescendant", matches.length ? `match-${active}` : "");
  }
  function search(text) {
    input.value = text;
    [matches, active] = [matchingPlaces(view.atlas, text), 0];
    show();
  }
  function choose(place) {
    search("");
    view.visit(place);
  }
  input.oninput = () => search(input.value);
  input.onblur = () => (list.hidden = true);
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") search("");
    if (event.key === "Enter" && matches.length) choose(matches[active]);
    if (!step || !matches.length) return;
    event.preventDefault();
    active = (active + step + matches.length) % matches.length;
    show();
  };
}
