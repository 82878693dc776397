// Unpacks the blocks that packing.py writes.

/** @typedef {{name: string, size: number, width: number, decimals: number, near: string?, running: boolean}} Layout */

/** @param {string} base64 @returns {Uint8Array<ArrayBuffer>} */
function bytesOf(base64) {
  if ("fromBase64" in Uint8Array) return /** @type {Function} */ (Uint8Array.fromBase64)(base64);
  return Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
}

/** @template About */
export class Block {
  /** @param {string} base64 @returns {Promise<Block<any>>} */
  static async open(base64) {
    const stream = new Blob([bytesOf(base64)]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Block(new Uint8Array(await new Response(stream).arrayBuffer()));
  }

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    let offset = 4 + new DataView(bytes.buffer).getUint32(0, true);
    /** @type {About & {columns: Layout[], labels: Record<string, string[]>}} */
    this.about = JSON.parse(new TextDecoder().decode(bytes.subarray(4, offset)));
    /** @type {Record<string, Layout & {bytes: Uint8Array, values?: any}>} */
    this.columns = {};
    for (const column of this.about.columns) {
      const end = offset + column.size * column.width;
      this.columns[column.name] = { ...column, bytes: bytes.subarray(offset, end) };
      offset = end;
    }
  }

  /** @param {string} name */
  has(name) {
    return name in this.columns;
  }

  /** A column's numbers, with NaN for missing ones. @param {string} name @returns {Float64Array} */
  numbers(name) {
    return (this.columns[name].values ??= this.decode(name, new Float64Array(this.columns[name].size)));
  }

  /** A column of whole numbers, none of them missing. @param {string} name @returns {Int32Array} */
  integers(name) {
    return (this.columns[name].values ??= this.decode(name, new Int32Array(this.columns[name].size)));
  }

  /** @param {string} name @param {Float64Array | Int32Array} values */
  decode(name, values) {
    const { bytes, size, width, decimals, near, running } = this.columns[name];
    const base = near && this.numbers(near);
    const scale = 10 ** decimals;
    let total = 0;
    for (let i = 0; i < size; i++) {
      let code = bytes[i];
      for (let byte = 1, place = 256; byte < width; byte++, place *= 256) code += bytes[byte * size + i] * place;
      let whole = code & 1 ? (code - 1) / 2 : -code / 2;
      if (code === 0) whole = NaN;
      if (running) whole = total += whole;
      else if (base) whole += Math.round(base[i] * scale) || 0;
      values[i] = whole / scale;
    }
    return values;
  }

  /** @param {string} name @param {number} row */
  value(name, row) {
    return row >= 0 && this.has(name) ? this.numbers(name)[row] : NaN;
  }

  /** @param {string} name @param {number} row */
  label(name, row) {
    return this.about.labels[name]?.[this.value(name, row)] ?? "";
  }
}
