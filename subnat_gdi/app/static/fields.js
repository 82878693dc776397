/** Fields that each hold a setting. What is typed but not yet applied outlives a reload. */

import { all } from "./page.js";

/** @typedef {HTMLInputElement} Field */

const fields = () => /** @type {Field[]} */ (all("[data-setting]"));
/** @param {Field} field */
const shown = (field) => (field.type === "checkbox" ? String(field.checked) : field.value);
/** @param {Field} field */
const isChanged = (field) => shown(field) !== field.dataset.applied;

/** @param {Field} field */
function valueOf(field) {
  if (field.tagName === "SELECT") return JSON.parse(field.value);
  if (field.type === "checkbox") return field.checked;
  if (field.value.trim() === "") return null;
  return field.type === "number" ? field.valueAsNumber : field.value.trim();
}

/** The settings that the user has changed. Ticked boxes that share a setting make its list. */
export function pendingChanges() {
  return fields()
    .filter(isChanged)
    .map((field) => {
      const setting = field.dataset.setting ?? "";
      if (field.dataset.member === undefined) return [JSON.parse(setting), valueOf(field)];
      const ticked = fields().filter((other) => other.dataset.setting === setting && other.checked);
      return [JSON.parse(setting), ticked.map((other) => other.dataset.member)];
    });
}

export function keepDrafts() {
  const drafts = fields()
    .filter(isChanged)
    .map((field) => [field.id, shown(field)]);
  sessionStorage.setItem(location.pathname, JSON.stringify(Object.fromEntries(drafts)));
}

export function dropDrafts() {
  sessionStorage.removeItem(location.pathname);
}

export function restoreDrafts() {
  const drafts = JSON.parse(sessionStorage.getItem(location.pathname) ?? "{}");
  for (const field of fields().filter(({ id }) => id in drafts)) {
    if (field.type === "checkbox") field.checked = drafts[field.id] === "true";
    else field.value = drafts[field.id];
  }
}
