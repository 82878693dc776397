// The box that finds a place by its name or code.

import { matchingPlaces } from "./data/names.js";
import { el } from "./dom.js";
import { placeHeading } from "./facts.js";
/** @import {Atlas} from "./data/atlas.js" */

/** @param {HTMLInputElement} input @param {HTMLElement} list @param {Atlas} atlas @param {(place: number) => void} onChoose */
export function addSearch(input, list, atlas, onChoose) {
  /** @type {number[]} */
  let matches = [];
  let active = 0;

  /** @param {number} place @param {number} position */
  function option(place, position) {
    const state = { id: `match-${position}`, role: "option", "aria-selected": String(position === active) };
    const onmousedown = (/** @type {Event} */ event) => {
      event.preventDefault();
      choose(place);
    };
    return el("li", { ...state, onmousedown }, placeHeading(atlas, place, "span"));
  }

  function show() {
    const none = el("li", { role: "option", "aria-disabled": "true" }, atlas.words.say("page.search.none"));
    list.replaceChildren(...(matches.length ? matches.map(option) : [none]));
    list.hidden = !input.value.trim();
    input.ariaExpanded = String(!list.hidden);
    input.setAttribute("aria-activedescendant", matches.length ? `match-${active}` : "");
  }

  /** @param {string} text */
  function search(text) {
    input.value = text;
    matches = matchingPlaces(atlas, text);
    active = 0;
    show();
  }

  /** @param {number} place */
  function choose(place) {
    search("");
    onChoose(place);
  }

  input.oninput = () => search(input.value);
  input.onblur = () => (list.hidden = true);
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape" && input.value) {
      event.stopPropagation();
      search("");
    } else if (event.key === "Enter" && matches.length) {
      event.preventDefault();
      choose(matches[active]);
    } else if (step && matches.length) {
      event.preventDefault();
      active = (active + step + matches.length) % matches.length;
      show();
    }
  };
}
