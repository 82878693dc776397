// Fills a buffer with the number of the shape under each pixel. It is done once for each position of the
// map; recolouring and hovering are then look-ups, however many shapes there are.

const NO_SHAPE = -1;
const MOST_SHAPES_WITH_DOTS = 5000;

/** West, north, east and south of each shape, in grid units. */
function shapeBounds({ x, y, ringStart, shapeStart }) {
  const bounds = new Int32Array((shapeStart.length - 1) * 4);
  for (let shape = 0; shape < shapeStart.length - 1; shape++) {
    const first = ringStart[shapeStart[shape]];
    const end = ringStart[shapeStart[shape + 1]];
    let [left, top, right, bottom] = [x[first], y[first], x[first], y[first]];
    for (let i = first + 1; i < end; i++) {
      if (x[i] < left) left = x[i];
      if (x[i] > right) right = x[i];
      if (y[i] < top) top = y[i];
      if (y[i] > bottom) bottom = y[i];
    }
    bounds.set([left, top, right, bottom], shape * 4);
  }
  return bounds;
}

/** A grid point lands on the pixel (x * scale + dx, y * scale + dy). */
function rasterise(shapes, bounds, { width, height, scale, dx, dy, density }) {
  const { x, y, ringStart, shapeStart } = shapes;
  const ids = new Int32Array(width * height).fill(NO_SHAPE);
  const crossings = new Uint8Array((width + 1) * height);
  const count = shapeStart.length - 1;
  const specks = [];
  for (let shape = 0; shape < count; shape++) {
    const left = Math.max(0, Math.floor(bounds[shape * 4] * scale + dx));
    const top = Math.max(0, Math.floor(bounds[shape * 4 + 1] * scale + dy));
    const right = Math.min(width, Math.ceil(bounds[shape * 4 + 2] * scale + dx));
    const bottom = Math.min(height, Math.ceil(bounds[shape * 4 + 3] * scale + dy));
    if (left > right || top > bottom) continue;
    for (let ring = shapeStart[shape]; ring < shapeStart[shape + 1]; ring++) {
      for (let i = ringStart[ring], end = ringStart[ring + 1], j = end - 1; i < end; j = i++) {
        // Always from the upper end, so that neighbours agree on every pixel of a shared edge.
        const upper = y[i] < y[j] ? i : j;
        const lower = i + j - upper;
        const y0 = y[upper] * scale + dy;
        const y1 = y[lower] * scale + dy;
        const last = Math.min(bottom, Math.ceil(y1 - 0.5));
        for (let row = Math.max(top, Math.ceil(y0 - 0.5)); row < last; row++) {
          const at = (x[upper] + ((x[lower] - x[upper]) * (row + 0.5 - y0)) / (y1 - y0)) * scale + dx;
          crossings[row * (width + 1) + Math.min(right, Math.max(left, Math.round(at)))] ^= 1;
        }
      }
    }
    let filled = 0;
    for (let row = top; row < bottom; row++) {
      for (let column = left, inside = 0, at = row * (width + 1) + left; column <= right; column++, at++) {
        inside ^= crossings[at];
        crossings[at] = 0;
        if (inside) {
          ids[row * width + column] = shape;
          filled++;
        }
      }
    }
    if (count <= MOST_SHAPES_WITH_DOTS && filled < 12 * density * density) specks.push([shape, filled]);
  }
  closeSlivers(ids, width);
  for (const [shape, filled] of specks) {
    const first = ringStart[shapeStart[shape]];
    dot(ids, width, height, shape, x[first] * scale + dx, y[first] * scale + dy, 3 * density, filled === 0);
  }
  return ids;
}

/** Real borders are often drawn twice, a hair apart. */
function closeSlivers(ids, width) {
  for (let i = width; i < ids.length - width; i++) {
    if (ids[i] !== NO_SHAPE) continue;
    if (ids[i - 1] >= 0 && ids[i + 1] >= 0 && ids[i - 1] !== ids[i + 1]) ids[i] = ids[i - 1];
    else if (ids[i - width] >= 0 && ids[i + width] >= 0 && ids[i - width] !== ids[i + width]) ids[i] = ids[i - width];
  }
}

/** A tiny island spreads over the sea around it, never over a neighbour. */
function dot(ids, width, height, shape, x, y, radius, claimCentre) {
  for (let row = Math.max(0, Math.floor(y - radius)); row < Math.min(height, y + radius); row++) {
    for (let column = Math.max(0, Math.floor(x - radius)); column < Math.min(width, x + radius); column++) {
      const distance = Math.hypot(column + 0.5 - x, row + 0.5 - y);
      const at = row * width + column;
      if (distance <= radius && (ids[at] === NO_SHAPE || (claimCentre && distance < 1))) ids[at] = shape;
    }
  }
}
