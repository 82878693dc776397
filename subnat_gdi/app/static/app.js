/** Connects the page's controls to the actions. Controls say what they do in data attributes. */

import { act, addFiles, cancel, download, goTo, remove, resume } from "./actions.js";
import { chosenFiles, droppedFiles } from "./files.js";
import { isTypedIn } from "./inputs.js";
import { choosePolygon, zoomBy } from "./map.js";
import { all, isSwapping } from "./page.js";

/** @type {Record<string, (control: HTMLElement) => unknown>} */
const CLICKS = {
  "a[data-go]": (link) => goTo(link.getAttribute("href") ?? ""),
  "a[data-make], #save": download,
  "button[data-act]": act,
  "[data-polygon]": choosePolygon,
  "[data-zoom]": (button) => zoomBy(Number(button.dataset.zoom)),
  "[data-delete]": (button) => remove(button.dataset.delete ?? ""),
  "[data-cancel]": cancel,
};

document.addEventListener("click", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  for (const [selector, handle] of Object.entries(CLICKS)) {
    const control = /** @type {HTMLElement | null} */ (target.closest(selector));
    if (!control) continue;
    event.preventDefault();
    handle(control);
    return;
  }
});

/**
 * Text takes effect when its field is left, or on Enter.
 * @param {HTMLInputElement} field
 */
function commit(field) {
  if (isSwapping() || !isTypedIn(field) || !field.form?.matches("[data-at-once]")) return;
  act(field.form);
  field.defaultValue = field.value;
}

document.addEventListener("focusout", (event) => commit(/** @type {HTMLInputElement} */ (event.target)));
document.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const field = /** @type {HTMLInputElement} */ (form.elements[0]);
  if (form.dataset.find) goTo(`${form.dataset.find}&find=${encodeURIComponent(field.value)}`, form.id);
  else if (form.matches("[data-at-once]")) commit(field);
  else act(form);
});

document.addEventListener("change", (event) => {
  const field = /** @type {HTMLInputElement} */ (event.target);
  if (field.type === "file") addFiles(chosenFiles(field));
  else if (field.dataset.act) act(field);
  else if (field.type !== "text" && field.form?.matches("[data-at-once]")) act(field.form);
});

// The sheet's rows take few Tab stops, and the arrow keys move among them.
document.addEventListener("keydown", (event) => {
  const move = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const link = /** @type {HTMLElement} */ (event.target);
  if (!move || !("row" in link.dataset)) return;
  event.preventDefault();
  const rows = all("[data-row]");
  rows[rows.indexOf(link) + move]?.focus();
});

document.addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
});
document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  if (event.dataTransfer?.files.length) addFiles(droppedFiles(event.dataTransfer));
});

addEventListener("popstate", () => goTo(location.href.split("/").at(-1) ?? ""));
resume();
