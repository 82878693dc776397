// Text only ever enters the page as text nodes, so a name cannot become markup.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Child | (Child | Child[])[]} Content */
/** @typedef {Record<string, string | number | false | undefined | ((event: any) => unknown)>} Attributes */

/** @param {Content[]} content */
const nodesOf = (content) => /** @type {(Node | string)[]} */ (content.flat(2).filter(Boolean));

/** @template {Element} T @param {T} node @param {Attributes} attributes @param {Content[]} content */
function fillIn(node, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) node.setAttribute(name, String(value));
  }
  node.append(...nodesOf(content));
  return node;
}

/** @template {keyof HTMLElementTagNameMap} T @param {T} tag @param {Attributes} attributes @param {Content[]} content */
export const el = (tag, attributes = {}, ...content) => fillIn(document.createElement(tag), attributes, content);

/** @template {keyof SVGElementTagNameMap} T @param {T} tag @param {Attributes} attributes @param {Content[]} content */
export const svg = (tag, attributes = {}, ...content) =>
  fillIn(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content);

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {ParentNode} parent @param {string} selector */
export const find = (parent, selector) => /** @type {HTMLElement} */ (parent.querySelector(selector));

/** Keeps a right-to-left name from reordering the text around it. @param {string} text */
export const isolated = (text) => el("bdi", {}, text);

/** @param {HTMLCanvasElement} canvas */
export const contextOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** What names the focused control, so that it can be found again after a redraw. */
export const focusKey = () => document.activeElement?.getAttribute("data-key") ?? "";

/** @param {string} key */
export const controlOf = (key) => find(document, `[data-key="${CSS.escape(key)}"]`);

/** Replace what an element holds, without dropping the keyboard's focus. @param {Element} node @param {Content[]} content */
export function redraw(node, ...content) {
  const key = node.contains(document.activeElement) && focusKey();
  node.replaceChildren(...nodesOf(content));
  if (key) controlOf(key)?.focus({ preventScroll: true });
}

/** @param {Blob} contents @param {string} name */
export function saveFile(contents, name) {
  const href = URL.createObjectURL(contents);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
}

/** Call `action` whenever an element comes into sight, and return whether it is. @param {Element} node @param {() => void} action */
export function watchSight(node, action) {
  let inSight = false;
  const observer = new IntersectionObserver((entries) => {
    inSight = entries[entries.length - 1].isIntersecting;
    if (inSight) action();
  });
  observer.observe(node);
  return () => inSight;
}

export const nextPaint = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
