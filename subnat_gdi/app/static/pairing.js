/** Pairs a place that did not join with a polygon that the user points at. */

import { all, byId } from "./page.js";

/**
 * Make the free polygons ready to be clicked for this place or, if they already are, stop.
 * @param {HTMLElement} button
 */
export function pointFor(button) {
  const isOn = button.getAttribute("aria-pressed") !== "true";
  for (const other of all("[data-point-for]")) other.setAttribute("aria-pressed", "false");
  button.setAttribute("aria-pressed", String(isOn));
  byId("join-map").classList.toggle("pointing", isOn);
  if (isOn) byId("join-map").scrollIntoView({ block: "nearest" });
}

/** @param {HTMLElement} polygon */
export function pairWith(polygon) {
  const [button] = all("[data-point-for][aria-pressed=true]");
  return button && { place: Number(button.dataset.pointFor), polygon: Number(polygon.dataset.polygon) };
}

/**
 * The list of free polygons is shared, so it must know which place it was opened for.
 * @param {HTMLElement} button
 */
export function listFor(button) {
  byId("free-polygons").dataset.pair = button.dataset.listFor;
  byId("free-polygons").showPopover();
  all("select", byId("free-polygons"))[0].focus();
}
