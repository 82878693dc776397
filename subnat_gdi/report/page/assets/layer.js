// The choropleth as a Leaflet layer: one canvas for the picture, and one for the outlines of what is pointed at.

const FINE_SHAPES = 20000;
const MOST_PIXELS = 5e6;

const CanvasOverlay = globalThis.L?.ImageOverlay.extend({
  _initImage() {
    this._image = this._url;
    this._image.classList.add("leaflet-image-layer", "leaflet-zoom-animated");
  },
});

class Choropleth {
  constructor(map, shapes, opacity) {
    this.map = map;
    this.shapes = shapes;
    this.bounds = shapeBounds(shapes);
    // Under Leaflet's overlay pane, so that layers which a user adds lie on top.
    map.createPane("choropleth").style.zIndex = 350;
    [this.picture, this.pointers] = [opacity, 1].map((opacity) =>
      new CanvasOverlay(el("canvas"), [[0, 0], [0, 0]], { pane: "choropleth", opacity }).addTo(map),
    );
    this.marked = [];
  }

  latLng(x, y) {
    const { origin, step } = this.shapes;
    const radians = (-(origin[1] + y * step) * Math.PI) / 180;
    return L.latLng((Math.atan(Math.sinh(radians)) * 180) / Math.PI, origin[0] + x * step);
  }

  /** The grid bounds of the shapes that pass a test, or null. */
  extent(test) {
    const box = [Infinity, Infinity, -Infinity, -Infinity];
    for (let shape = 0; shape < this.bounds.length / 4; shape++) {
      if (!test(shape)) continue;
      for (let side = 0; side < 4; side++) box[side] = (side < 2 ? Math.min : Math.max)(box[side], this.bounds[shape * 4 + side]);
    }
    return box[0] === Infinity ? null : box;
  }

  /** Lay the shapes out for the map's present position, if it has moved. */
  position() {
    const { map, shapes } = this;
    const size = map.getSize();
    const corner = map.getPixelBounds().min;
    const key = `${size} ${corner} ${map.getZoom()}`;
    if (key === this.key || !size.x || !size.y) return false;
    this.key = key;
    // Drawing at twice the screen's density is what smooths the edges.
    const wanted = Math.max(devicePixelRatio, shapes.place.length > FINE_SHAPES ? 1 : 2);
    const density = Math.max(1, Math.min(wanted, Math.sqrt(MOST_PIXELS / (size.x * size.y))));
    const perDegree = (256 * 2 ** map.getZoom()) / 360;
    this.frame = {
      density,
      width: Math.round(size.x * density),
      height: Math.round(size.y * density),
      scale: shapes.step * perDegree * density,
      dx: ((shapes.origin[0] + 180) * perDegree - corner.x) * density,
      dy: ((shapes.origin[1] + 180) * perDegree - corner.y) * density,
    };
    this.ids = rasterise(shapes, this.bounds, this.frame);
    this.image = new ImageData(this.frame.width, this.frame.height);
    for (const overlay of [this.picture, this.pointers]) {
      Object.assign(overlay.getElement(), { width: this.frame.width, height: this.frame.height });
      overlay.setBounds(L.latLngBounds(map.unproject(corner), map.unproject(corner.add(size))));
    }
    return true;
  }

  draw(styles = this.styles) {
    this.styles = styles;
    if (!this.ids || !styles) return;
    const [left, top, right, bottom] = this.shapes.frame;
    const across = Math.sqrt(((right - left) * (bottom - top)) / this.shapes.place.length) * this.frame.scale;
    // Borders fade out as units shrink, before they can drown the colours.
    const share = styles.depth < this.shapes.depth ? 130 : Math.max(0, Math.min(75, (across / this.frame.density - 4) * 5));
    paint(this.image, this.ids, styles, this.frame, Math.round(share));
    this.picture.getElement().getContext("2d").putImageData(this.image, 0, 0);
    this.mark();
  }

  shapeAt({ x, y }) {
    if (!this.ids) return NO_SHAPE;
    const { width, height, density } = this.frame;
    const [column, row] = [Math.floor(x * density), Math.floor(y * density)];
    return column < 0 || row < 0 || column >= width || row >= height ? NO_SHAPE : this.ids[row * width + column];
  }

  /** Ring the places pointed at, given as owners in the styles. */
  mark(owners = this.marked) {
    this.marked = owners;
    if (!this.ids || !this.styles) return;
    const { width, height, scale, dx, dy, density } = this.frame;
    const context = this.pointers.getElement().getContext("2d");
    context.clearRect(0, 0, width, height);
    const ownerAt = (i) => this.styles.owner[this.ids[i] + 1];
    for (const owner of new Set(owners)) {
      const box = owner !== -1 && this.extent((shape) => this.styles.owner[shape + 1] === owner);
      if (!box) continue;
      const margin = 4 * density;
      const edge = [];
      for (let row = Math.max(1, Math.floor(box[1] * scale + dy - margin)); row < Math.min(height - 1, box[3] * scale + dy + margin); row++) {
        for (let column = Math.max(1, Math.floor(box[0] * scale + dx - margin)); column < Math.min(width - 1, box[2] * scale + dx + margin); column++) {
          const i = row * width + column;
          if (ownerAt(i) !== owner) continue;
          if (ownerAt(i - 1) !== owner || ownerAt(i + 1) !== owner || ownerAt(i - width) !== owner || ownerAt(i + width) !== owner) edge.push(i);
        }
      }
      for (const [colour, size] of [["#fff", 3.5 * density], ["#0b57d0", 1.8 * density]]) {
        context.fillStyle = colour;
        for (const i of edge) context.fillRect((i % width) + 0.5 - size / 2, Math.floor(i / width) + 0.5 - size / 2, size, size);
      }
    }
  }
}
