// Elements and numbers. Text only ever enters the page as text nodes, so a name cannot become markup.

function fillIn(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child != null && child !== false && child !== ""));
  return node;
}

const el = (tag, attributes = {}, ...children) => fillIn(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fillIn(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const byId = (id) => document.getElementById(id);
// Keeps a right-to-left name from reordering the text around it.
const isolated = (text) => el("bdi", {}, text);
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

function number(value, decimals = 0) {
  if (Number.isNaN(value)) return "–";
  return value.toFixed(decimals).replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}
