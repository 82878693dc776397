// Turns the buffer of shape numbers into a picture: fills, hatching, borders and outlines.

const UNSTABLE_HATCH = 1;
const STAND_IN_HATCH = 2;
const pixelOf = (hex) => new Uint32Array(Uint8Array.of(...hex.match(/\w\w/g).map((h) => parseInt(h, 16)), 255).buffer)[0];
const INK = pixelOf("#1d2330");
const PALE = pixelOf("#ffffff");

/** `share` of the second colour, out of 256, mixed into the first. */
function blend(under, over, share) {
  const redBlue = (((under & 0xff00ff) * (256 - share) + (over & 0xff00ff) * share) >>> 8) & 0xff00ff;
  const green = (((under & 0xff00) * (256 - share) + (over & 0xff00) * share) >>> 8) & 0xff00;
  return 0xff000000 | redBlue | green;
}

/** How each shape is to look. Entry 0 is the sea, so shape s is at s + 1. */
function shapeStyles(view) {
  const { atlas, measure, cells, classes, state } = view;
  const count = atlas.shapes.place.length + 1;
  const depth = Math.min(view.depth, atlas.shapes.depth);
  const [owners, uppers, focused] = [depth, Math.max(depth - 1, 0), atlas.depth[state.focus]].map((d) => atlas.ancestors(d));
  const palette = [atlas.colours.none, ...view.scale.colours].map(pixelOf);
  const unstable = measure.about.labels.stability.indexOf("unstable");
  const [grades, borrowed] = ["stability", "stand_in"].map((name) => measure.column(name, Int8Array));
  const outlined = flaggedHolders(view, depth);
  const styles = { depth, used: new Set(), colour: new Uint32Array(count), hatch: new Uint8Array(count) };
  for (const name of ["owner", "upper", "outline"]) styles[name] = new Int32Array(count).fill(-1);
  let [anyMissing, hatches, anyFlag] = [false, 0, false];
  for (let at = 1; at < count; at++) {
    const place = atlas.shapes.place[at - 1];
    const owner = place < 0 ? -1 : owners[place];
    const cell = owner < 0 ? -1 : cells[owner];
    const shade = cell < 0 ? -1 : classes[cell];
    const inFocus = state.focus === 0 || (place >= 0 && focused[place] === state.focus);
    styles.colour[at] = inFocus ? palette[shade + 1] : blend(palette[shade + 1], PALE, 205);
    styles.owner[at] = owner < 0 ? -1 - at : owner;
    styles.upper[at] = place < 0 ? -1 - at : Math.max(uppers[place], 0);
    if (!inFocus) continue;
    if (shade < 0) anyMissing = true;
    else hatches |= styles.hatch[at] = (grades[cell] === unstable ? UNSTABLE_HATCH : 0) | (borrowed[cell] ? STAND_IN_HATCH : 0);
    if (place >= 0 && (styles.outline[at] = outlined[place]) >= 0) anyFlag = true;
  }
  styles.used = { missing: anyMissing, unstable: hatches & UNSTABLE_HATCH, standIn: hatches & STAND_IN_HATCH, flag: anyFlag };
  return styles;
}

/** For each place, the lowest flagged place that holds it. The nation is outlined only if it has no states. */
function flaggedHolders({ atlas, measure, cells }, depth) {
  const holders = new Int32Array(cells.length).fill(-1);
  if (!measure.has("flag")) return holders;
  const flags = measure.column("flag", Int8Array);
  for (let place = depth > 1 ? 1 : 0; place < cells.length; place++) {
    const flagged = atlas.depth[place] <= depth && cells[place] >= 0 && flags[cells[place]] >= 0;
    holders[place] = flagged ? place : place ? holders[atlas.parent[place]] : -1;
  }
  return holders;
}

function paint(image, ids, styles, { width, height, density }, borderShare) {
  const pixels = new Uint32Array(image.data.buffer);
  const { colour, hatch, owner, upper, outline } = styles;
  const period = Math.round(6 * density);
  const stroke = Math.max(1, Math.round(1.2 * density));
  const flagEdges = [];
  const coast = blend(PALE, INK, 130);
  for (let row = 0, i = 0; row < height; row++) {
    const below = row < height - 1 ? width : 0;
    for (let column = 0; column < width; column++, i++) {
      const own = ids[i] + 1;
      const right = column < width - 1 ? ids[i + 1] + 1 : own;
      const down = ids[i + below] + 1;
      let pixel = colour[own];
      const marks = hatch[own];
      if (marks) {
        const rising = marks & UNSTABLE_HATCH && (column + row) % period < stroke;
        const falling = marks & STAND_IN_HATCH && (column + height - row) % period < stroke;
        if (rising || falling) pixel = blend(pixel, (pixel & 0xff00) < 0x6800 ? PALE : INK, 170);
      }
      if (own !== right || own !== down) {
        if (!own || !right || !down) pixel = coast;
        else if (upper[own] !== upper[right] || upper[own] !== upper[down]) pixel = blend(pixel, INK, 165);
        else if (owner[own] !== owner[right] || owner[own] !== owner[down]) pixel = blend(pixel, INK, borderShare);
        if (outline[own] !== outline[right] || outline[own] !== outline[down]) flagEdges.push(i);
      }
      pixels[i] = pixel;
    }
  }
  const reach = Math.max(1, Math.round(0.55 * density));
  for (const i of flagEdges) {
    const column = i % width;
    for (let row = -reach; row <= reach; row++) {
      const start = i + row * width;
      if (start >= 0) pixels.fill(INK, start - Math.min(reach, column), start + Math.min(reach + 1, width - column));
    }
  }
}
