// Colours as the 32-bit pixels of a canvas.

/** @param {string} hex */
export function pixelOf(hex) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
  return (0xff000000 | (blue << 16) | (green << 8) | red) >>> 0;
}

/** @param {number} pixel */
export const hexOf = (pixel) =>
  `#${[0, 8, 16].map((shift) => ((pixel >>> shift) & 0xff).toString(16).padStart(2, "0")).join("")}`;

export const INK = "#1d2330";
export const MUTED = "#596070";
export const INK_PIXEL = pixelOf(INK);
export const WHITE_PIXEL = pixelOf("#ffffff");

/** `share` of the second colour, out of 256, mixed into the first. @param {number} under @param {number} over @param {number} share */
export function blend(under, over, share) {
  const redBlue = (((under & 0xff00ff) * (256 - share) + (over & 0xff00ff) * share) >>> 8) & 0xff00ff;
  const green = (((under & 0xff00) * (256 - share) + (over & 0xff00) * share) >>> 8) & 0xff00;
  return 0xff000000 | redBlue | green;
}

/** @param {number} pixel */
export const isDark = (pixel) => 3 * (pixel & 0xff) + 6 * ((pixel >>> 8) & 0xff) + ((pixel >>> 16) & 0xff) < 1150;

/** Ink, or white where ink would not show. @param {number} pixel */
export const contrasting = (pixel) => (isDark(pixel) ? WHITE_PIXEL : INK_PIXEL);
