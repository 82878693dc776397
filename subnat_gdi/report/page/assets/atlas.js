// The places, their cells (one a place, year and group) and their shapes.

class Atlas {
  static async open(owner) {
    const texts = [...document.querySelectorAll(`script[data-for="${owner}"]`)];
    const [places, shapes] = await Promise.all(texts.slice(0, 2).map((tag) => tag.text && Block.open(tag.text)));
    return new Atlas(places, shapes, texts.slice(2));
  }

  constructor(places, shapes, measureTags) {
    Object.assign(this, places.about);
    for (const name of ["depth", "parent", "place", "year", "group"]) this[name] = places.column(name, Int32Array);
    this.measureTags = measureTags;
    this.memory = new Map();
    this.shapes = shapes ? { ...shapes.about } : null;
    for (const name of shapes ? ["x", "y", "ringStart", "shapeStart", "place"] : []) {
      this.shapes[name] = shapes.column(name, Int32Array);
    }
  }

  remember(key, make) {
    if (!this.memory.has(key)) this.memory.set(key, make());
    return this.memory.get(key);
  }

  measure(name) {
    const position = this.measures.findIndex((measure) => measure.name === name);
    return this.remember(`measure ${position}`, () => Block.open(this.measureTags[position].text));
  }

  labelOf(name) {
    return this.measures.find((measure) => measure.name === name).label;
  }

  name(place) {
    return this.names[place] || this.keys[place];
  }

  /** For each place, its cell in this year and group, or -1. */
  cellsOf(year, group) {
    return this.remember(`cells ${year} ${group}`, () => {
      const cells = new Int32Array(this.depth.length).fill(-1);
      for (let cell = 0; cell < this.place.length; cell++) {
        if (this.year[cell] === year && this.group[cell] === group) cells[this.place[cell]] = cell;
      }
      return cells;
    });
  }

  /** For each place, the place at this depth that holds it, or -1. Parents come before children. */
  ancestors(depth) {
    return this.remember(`ancestors ${depth}`, () => {
      const found = new Int32Array(this.depth.length);
      for (let place = 0; place < found.length; place++) {
        const own = this.depth[place];
        found[place] = own < depth ? -1 : own === depth ? place : found[this.parent[place]];
      }
      return found;
    });
  }

  /** The places of one depth that lie in another place. */
  inside(place, depth) {
    const holders = this.ancestors(this.depth[place]);
    const found = [];
    for (let i = 0; i < holders.length; i++) if (holders[i] === place && this.depth[i] === depth) found.push(i);
    return found;
  }

  lineage(place) {
    return place < 0 ? [] : [...this.lineage(this.parent[place]), place];
  }
}
