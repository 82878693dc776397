/** Connects the page's controls to the actions. Controls say what they do in data attributes. */

import { act, add, addFiles, attempt, cancel, edit, follow, goTo, publishIfDue } from "./actions.js";
import { keepDrafts, restoreDrafts } from "./fields.js";
import { all, byId, facts, show } from "./page.js";
import { listFor, pairWith, pointFor } from "./pairing.js";

/**
 * @param {HTMLElement} control
 * @param {string} changes
 * @param {unknown} [given]
 */
function applyChanges(control, changes, given) {
  const edits = [{ table: Number(control.dataset.table ?? 0), changes: JSON.parse(changes), given }];
  return attempt(async () => (await edit(edits, "download" in control.dataset)) && publishIfDue());
}

/** @type {Record<string, (control: HTMLElement, value: string) => unknown>} */
const CLICKS = {
  "data-go": (_, step) => attempt(() => goTo(step)),
  "data-changes": (control, changes) => applyChanges(control, changes),
  "data-example": (_, example) => attempt(() => add({ example })),
  "data-act": (control, action) => attempt(() => act(action, JSON.parse(control.dataset.with ?? "{}"))),
  "data-point-for": pointFor,
  "data-list-for": listFor,
  "data-polygon": (polygon) => {
    const pair = pairWith(polygon);
    if (pair) attempt(() => act("pair", pair));
  },
  "data-cancel": cancel,
};

document.addEventListener("click", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (target.closest("[data-saves]")) facts().unsaved = "false";
  for (const [attribute, handle] of Object.entries(CLICKS)) {
    const control = /** @type {HTMLElement | null} */ (target.closest(`[${attribute}]`));
    if (!control) continue;
    event.preventDefault();
    handle(control, control.getAttribute(attribute) ?? "");
    return;
  }
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const entries = new FormData(form);
  const given = entries.get("given");
  if (form.dataset.open) applyChanges(form, form.dataset.open, given);
  else if (form.dataset.pair) attempt(() => act("pair", { place: Number(form.dataset.pair), polygon: Number(given) }));
  else if ("splits" in form.dataset) attempt(() => act("splits", { links: entries.getAll("link").map(Number) }));
  else attempt(async () => (await edit()) && publishIfDue());
});

// The sheet's rows take one Tab stop, and the arrow keys move among them.
document.addEventListener("keydown", (event) => {
  const move = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const button = /** @type {HTMLElement} */ (event.target);
  if (!move || !("row" in button.dataset)) return;
  event.preventDefault();
  const rows = all("[data-row]", button.closest("table") ?? document);
  rows[rows.indexOf(button) + move]?.focus();
});

document.addEventListener("input", keepDrafts);
document.addEventListener("change", (event) => {
  const field = /** @type {HTMLInputElement} */ (event.target);
  const files = [...(field.files ?? [])];
  if (files.length) attempt((signal) => addFiles(files, signal)).then(() => (field.value = ""));
  else if ("atOnce" in field.dataset) field.form?.requestSubmit();
});

document.addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
});
document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  const files = [...(event.dataTransfer?.files ?? [])];
  if (files.length) attempt((signal) => addFiles(files, signal));
});

addEventListener("popstate", () => attempt(() => show(location.pathname.split("/").at(-1) ?? "")));
addEventListener("beforeunload", (event) => {
  if (facts().unsaved === "true") event.preventDefault();
});

restoreDrafts();
byId("heading").focus({ preventScroll: true });
if (facts().busy === "true") attempt(() => follow().then(() => show(facts().step ?? "")));
