// What is being shown. Every control changes it through `set`, and every part of the page follows it.

class View {
  constructor(atlas) {
    this.atlas = atlas;
    this.listeners = [];
    this.queue = Promise.resolve();
    this.state = this.opening();
  }

  opening() {
    return { view: "", level: "", focus: 0, selected: -1, ...this.atlas.start };
  }

  follow(listener) {
    this.listeners.push(listener);
  }

  set(changes) {
    const apply = () => this.apply({ ...this.state, ...changes });
    return (this.queue = this.queue.then(apply, apply));
  }

  /** Take the state, or the nearest one that has figures. */
  async apply(state) {
    const { atlas } = this;
    const pick = (wanted, choices, usual) => (choices.includes(wanted) ? wanted : usual);
    state.indicator = pick(state.indicator, atlas.measures.map((measure) => measure.name), atlas.start.indicator);
    this.measure = await atlas.measure(state.indicator);
    const offered = atlas.remember(`offered ${state.indicator}`, () => this.offered());
    const { views } = this.measure.about;
    state.view = pick(state.view, Object.keys(views), Object.keys(views)[0]);

    const sorted = (map) => [...map.keys()].sort((a, b) => a - b);
    const years = sorted(offered);
    this.year = pick(atlas.years.indexOf(state.year), years, years.at(-1));
    const groups = sorted(offered.get(this.year));
    this.group = pick(atlas.groups.indexOf(state.group), groups, groups[0]);
    const depths = sorted(offered.get(this.year).get(this.group));
    this.depth = pick(atlas.levels.indexOf(state.level), depths, depths.at(-1));
    this.choices = { years, groups, depths };
    // The level stays as it was asked for, so that it comes back when a year with figures for it does.
    Object.assign(state, { year: atlas.years[this.year], group: atlas.groups[this.group] });
    for (const [key, none] of [["focus", 0], ["selected", -1]]) {
      if (!(state[key] in atlas.keys) || !Number.isInteger(state[key])) state[key] = none;
    }
    while (atlas.depth[state.focus] > this.depth) state.focus = atlas.parent[state.focus];

    this.state = state;
    this.scale = views[state.view];
    this.classes = this.measure.column(`class_${state.view}`, Int8Array);
    this.cells = atlas.cellsOf(this.year, this.group);
    for (const listener of this.listeners) listener(this);
  }

  /** The years, the groups of each, and the depths of each of those, that the tables speak of. */
  offered() {
    const { year, group, depth, place } = this.atlas;
    const given = this.measure.column("given", Int8Array);
    const years = new Map();
    for (let cell = 0; cell < given.length; cell++) {
      if (!given[cell]) continue;
      if (!years.has(year[cell])) years.set(year[cell], new Map());
      const groups = years.get(year[cell]);
      if (!groups.has(group[cell])) groups.set(group[cell], new Set());
      groups.get(group[cell]).add(depth[place[cell]]);
    }
    return years;
  }

  /** Show a place among its peers. */
  visit(place) {
    const { depth, levels, parent } = this.atlas;
    return this.set({ selected: place, level: levels[depth[place]], focus: Math.max(parent[place], 0) });
  }

  /** Show what lies inside a place. */
  enter(place) {
    const { depth, levels } = this.atlas;
    return this.set({ focus: place, selected: place || -1, level: levels[depth[place] + 1] });
  }

  /** Text that changes only when one of these parts of the state does. */
  signature(...keys) {
    return JSON.stringify([this.year, this.group, this.depth, ...keys.map((key) => this.state[key])]);
  }
}
