// Small boids, blended straight into pixels. That is many times as fast as a canvas path.
// Every number here is an integer, in 256ths of a pixel, since a call would box a fraction.

/** The longest boid that is drawn this way, in pixels. */
export const LONGEST_SPECK = 6;
export const SUBPIXELS = 256;
const DOT_SPACING = 1.5 * SUBPIXELS;

/**
 * An image's data, a little-endian word a pixel.
 * @typedef {{pixels: Int32Array, width: number, height: number}} Sheet
 */

/**
 * A streak that thins towards the nose.
 * @param {Sheet} sheet
 * @param {number} x @param {number} y its middle
 * @param {number} bodyX @param {number} bodyY from tail to nose
 * @param {number} ink the area that it covers
 * @param {number} colour as 0xbbggrr
 */
export function drawSpeck(sheet, x, y, bodyX, bodyY, ink, colour) {
  const squared = bodyX * bodyX + bodyY * bodyY;
  if (squared <= DOT_SPACING * DOT_SPACING) return drawDot(sheet, x, y, ink, colour);
  const dots = Math.ceil(Math.sqrt(squared) / DOT_SPACING);
  for (let dot = 0; dot < dots; dot++) {
    const along = (dot + 0.5) / dots - 0.5;
    drawDot(sheet, (x + along * bodyX) | 0, (y + along * bodyY) | 0, ((ink * (1 - 1.6 * along)) / dots) | 0, colour);
  }
}

/**
 * Shares the ink among four pixels, so that it glides and doesn't hop.
 * @param {Sheet} sheet @param {number} x @param {number} y @param {number} ink @param {number} colour
 */
function drawDot({ pixels, width, height }, x, y, ink, colour) {
  const column = (x - 128) >> 8;
  const row = (y - 128) >> 8;
  if (column < 0 || row < 0 || column >= width - 1 || row >= height - 1) return;
  const right = (((x - 128) & 255) * ink) >> 8;
  const lower = (y - 128) & 255;
  const lowerLeft = ((ink - right) * lower) >> 8;
  const lowerRight = (right * lower) >> 8;
  const at = row * width + column;
  blend(pixels, at, ink - right - lowerLeft, colour);
  blend(pixels, at + 1, right - lowerRight, colour);
  blend(pixels, at + width, lowerLeft, colour);
  blend(pixels, at + width + 1, lowerRight, colour);
}

/**
 * Red and blue lie far enough apart to share a multiplication.
 * @param {Int32Array} pixels @param {number} at @param {number} ink @param {number} colour
 */
function blend(pixels, at, ink, colour) {
  const cover = Math.min(ink, 256);
  const old = pixels[at];
  const redBlue = Math.imul(colour & 0xff00ff, cover) + Math.imul(old & 0xff00ff, 256 - cover) + 0x800080;
  const green = Math.imul(colour & 0xff00, cover) + Math.imul(old & 0xff00, 256 - cover) + 0x8000;
  pixels[at] = ((redBlue >> 8) & 0xff00ff) | ((green >> 8) & 0xff00) | (255 << 24);
}
