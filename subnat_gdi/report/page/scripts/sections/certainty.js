// How sure the figures in view are.

import { chart, shareBar } from "../charts/rows.js";
import { el } from "../dom.js";
import { capitalised } from "../words.js";
/** @import {View} from "../data/view.js" */

const GRADES = ["stable", "caution", "unstable", "undefined", "unassessed", "missing"];

/** @param {View} view */
export function certaintyContent(view) {
  const { atlas, measure, words, cells } = view;
  const scale = measure.about.views.stability;
  if (!scale) return null;
  const places = view.places();
  const byClass = Map.groupBy(places, (place) => measure.value("class_stability", cells[place]));
  const classes = scale.labels.map((label, i) => ({
    label,
    colour: scale.colours[i],
    count: byClass.get(i)?.length ?? 0,
  }));
  classes.push({
    label: words.say("page.no_data"),
    colour: atlas.about.colours.none,
    count: byClass.get(-1)?.length ?? 0,
  });
  const present = new Set(places.map((place) => measure.label("stability", cells[place])));
  const meanings = GRADES.filter((grade) => present.has(grade)).map((grade) => [
    el("dt", {}, capitalised(words.say(`name.grade.${grade}`))),
    el("dd", {}, words.say(`page.grade_means.${grade}`)),
  ]);
  const title = words.say("page.sure.grades", { places: atlas.counted(places.length, view.depth) });
  return el(
    "div",
    { class: "pair" },
    chart(title, shareBar(words, classes), ""),
    el("dl", { class: "terms" }, meanings),
  );
}
