// Unpacks the blocks that output/packing.py writes.

function bytesOf(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

class Block {
  static async open(base64) {
    const stream = new Blob([bytesOf(base64)]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Block(new Uint8Array(await new Response(stream).arrayBuffer()));
  }

  constructor(bytes) {
    let offset = 4 + new DataView(bytes.buffer).getUint32(0, true);
    this.about = JSON.parse(new TextDecoder().decode(bytes.subarray(4, offset)));
    this.layout = new Map();
    for (const column of this.about.columns) {
      const end = offset + column.size * column.width;
      this.layout.set(column.name, { ...column, bytes: bytes.subarray(offset, end) });
      offset = end;
    }
  }

  has(name) {
    return this.layout.has(name);
  }

  /** A column's numbers, with NaN for missing ones. */
  column(name, Type = Float64Array) {
    const column = this.layout.get(name);
    return (column.values ??= this.decode(column, new Type(column.size)));
  }

  decode({ bytes, size, width, decimals, near, running }, values) {
    const base = near && this.column(near);
    const scale = 10 ** decimals;
    let total = 0;
    for (let i = 0; i < size; i++) {
      let code = bytes[i];
      for (let byte = 1, place = 256; byte < width; byte++, place *= 256) code += bytes[byte * size + i] * place;
      let whole = code === 0 ? NaN : code & 1 ? (code - 1) / 2 : -code / 2;
      if (running) whole = total += whole;
      else if (base) whole += Math.round(base[i] * scale) || 0;
      values[i] = whole / scale;
    }
    return values;
  }

  value(name, row) {
    return row >= 0 && this.has(name) ? this.column(name)[row] : NaN;
  }

  label(name, row) {
    return this.about.labels[name]?.[this.value(name, row)] ?? "";
  }
}
