/** Shows a screen. The server renders it, with every word, and it replaces the one on view. */

import { restoreZoom } from "./map.js";

let swapping = false;
/** A page that is replaced between a press and its release would lose the click. */
let released = Promise.resolve();

document.addEventListener("pointerdown", (event) => {
  if (/** @type {HTMLElement} */ (event.target).closest("select")) return;
  released = new Promise((resolve) => {
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => setTimeout(resolve), { once: true });
    setTimeout(resolve, 1000);
  });
});

export const isSwapping = () => swapping;
export const whenReleased = () => released;

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
export function all(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * What the server says of a screen, such as its address and the study's revision.
 * @param {Document} screen
 */
export function facts(screen = document) {
  return /** @type {HTMLElement} */ (screen.getElementById("page")).dataset;
}

/** @param {string} where */
export async function fetchScreen(where) {
  const response = await fetch(where);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/** @param {Document} fresh */
export function show(fresh) {
  const [before, after] = [{ ...facts() }, { ...facts(fresh) }];
  const restore = before.step === after.step ? noteView() : () => scrollTo(0, 0);
  swapping = true;
  replace(byId("page"), /** @type {HTMLElement} */ (fresh.getElementById("page")));
  swapping = false;
  document.title = fresh.title;
  document.documentElement.lang = fresh.documentElement.lang;
  document.documentElement.dir = fresh.documentElement.dir;
  const isNewStep = location.pathname.split("/").at(-1) !== after.step;
  history[isNewStep ? "pushState" : "replaceState"](null, "", after.where);
  byId("heading").focus({ preventScroll: true });
  restore();
  restoreZoom();
  if (before.where !== after.where) all("#polygon select")[0]?.focus();
  if (before.revision !== after.revision || before.step !== after.step) showProblems(after.step === "reading");
}

/**
 * A sheet's cells are slow to lay out, so they and whatever holds them are mended where they stand.
 * @param {Element} old
 * @param {Element} fresh
 */
function replace(old, fresh) {
  if (old.closest(".sheet") && old.isEqualNode(fresh)) return;
  if (!canBeMended(old, fresh)) return old.replaceWith(fresh);
  for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const freshes = [...fresh.children];
  [...old.children].forEach((child, position) => replace(child, freshes[position]));
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function canBeMended(old, fresh) {
  if (old.id !== fresh.id || old.tagName !== fresh.tagName) return false;
  if (old.childElementCount !== fresh.childElementCount) return false;
  if (old.matches(".sheet td")) return old.textContent === fresh.textContent;
  return old.matches(":has(.sheet), .sheet, .sheet :is(table, thead, tbody, tr)");
}

/** Note what is scrolled, unfolded, focused and half typed. The function that is returned puts it back. */
function noteView() {
  const [focused, top] = [document.activeElement, scrollY];
  const scrolled = all(".scroller[id]").map(({ id, scrollLeft, scrollTop }) => ({ id, scrollLeft, scrollTop }));
  const unfolded = all("details[id][open]").map(({ id }) => id);
  return () => {
    for (const id of unfolded) byId(id)?.setAttribute("open", "");
    for (const box of scrolled) byId(box.id)?.scrollTo(box.scrollLeft, box.scrollTop);
    scrollTo(0, top);
    const same = focused?.id ? byId(focused.id) : null;
    same?.focus({ preventScroll: true });
    if (focused instanceof HTMLInputElement && same instanceof HTMLInputElement) keepTyping(focused, same);
  };
}

/**
 * @param {HTMLInputElement} old
 * @param {HTMLInputElement} fresh
 */
function keepTyping(old, fresh) {
  if (fresh.type !== "text") return;
  if (old.value !== old.defaultValue) fresh.value = old.value;
  if (fresh.value === old.value) fresh.setSelectionRange(old.selectionStart, old.selectionEnd);
}

/**
 * Say why nothing was changed, beside the control if it is there.
 * @param {string} text
 * @param {string} [control]
 */
export function tell(text, control) {
  const box = byId("refusal");
  const own = control ? byId(control) : null;
  if (own?.closest("main")) {
    if (own instanceof HTMLFormElement) own.append(box);
    else (own.closest("label") ?? own).after(box);
  }
  box.textContent = `${text}\n${box.dataset.after}`;
  box.hidden = false;
  box.scrollIntoView({ block: "nearest" });
}

/** @param {boolean} isPointing Whether the user is working on the sheet, which must then stay where it is. */
function showProblems(isPointing) {
  const [marked] = [...all("td.marked"), ...all(".marked")];
  if (isPointing && document.getElementById("whole-table")) return;
  marked?.scrollIntoView({ block: "nearest", inline: "center" });
  all("#notices, .problem")[0]?.scrollIntoView({ block: "nearest" });
}
