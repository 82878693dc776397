/** Shows a step. The server renders it, with every word, and it replaces the one on view. */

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

/** What the server says of the work: its step, revision, and whether it is busy or unsaved. */
export function facts() {
  return byId("page").dataset;
}

/** @param {string} step */
export async function show(step) {
  const response = await fetch(step);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const isSameStep = step === facts().step;
  const focused = document.activeElement?.id;
  const scrolled = all(".scroller[id]").map(({ id, scrollLeft, scrollTop }) => ({ id, scrollLeft, scrollTop }));
  byId("page").replaceWith(/** @type {HTMLElement} */ (fresh.getElementById("page")));
  document.title = fresh.title;
  document.documentElement.lang = fresh.documentElement.lang;
  document.documentElement.dir = fresh.documentElement.dir;
  if (!location.pathname.endsWith(`/${facts().step}`)) history.pushState(null, "", facts().step);
  if (isSameStep) {
    for (const box of scrolled) document.getElementById(box.id)?.scrollTo(box.scrollLeft, box.scrollTop);
  } else {
    scrollTo(0, 0);
  }
  const kept = isSameStep && focused ? document.getElementById(focused) : null;
  (kept ?? byId("heading")).focus({ preventScroll: true });
  showProblems();
}

/** @param {string} text */
export function tell(text) {
  const box = byId("refusal");
  box.textContent = text;
  box.hidden = false;
  box.scrollIntoView({ block: "nearest" });
}

function showProblems() {
  const marked = document.querySelector("td.marked") ?? document.querySelector(".marked");
  marked?.scrollIntoView({ block: "nearest", inline: "center" });
  document.querySelector("#refusal:not([hidden]), .problem")?.scrollIntoView({ block: "nearest" });
}
