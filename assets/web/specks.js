// Small boids, blended straight into pixels. That is many times as fast as a canvas path.

/** @import { Vector } from "murmur/sketch.js" */

/** The longest boid that is drawn this way, in pixels. */
export const LONGEST_SPECK = 6;

/**
 * A streak that thins towards the nose.
 * @param {ImageData} image
 * @param {number} x @param {number} y its middle
 * @param {number} bodyX @param {number} bodyY from tail to nose
 * @param {number} ink the pixels that it covers
 * @param {Vector} colour
 */
export function drawSpeck(image, x, y, bodyX, bodyY, ink, colour) {
  const dots = Math.ceil(Math.sqrt(bodyX * bodyX + bodyY * bodyY) / 1.5) || 1;
  for (let dot = 0; dot < dots; dot++) {
    const along = (dot + 0.5) / dots - 0.5;
    drawDot(image, x + along * bodyX - 0.5, y + along * bodyY - 0.5, (ink * (1 - 1.6 * along)) / dots, colour);
  }
}

/**
 * Shares the ink among four pixels, so that it glides and doesn't hop.
 * @param {ImageData} image @param {number} x @param {number} y @param {number} ink @param {Vector} colour
 */
function drawDot({ data, width, height }, x, y, ink, colour) {
  if (!(x >= 0 && y >= 0 && x < width - 1 && y < height - 1)) return;
  const column = x | 0;
  const row = y | 0;
  const right = (x - column) * ink;
  const lower = y - row;
  const at = 4 * (row * width + column);
  blend(data, at, (ink - right) * (1 - lower), colour);
  blend(data, at + 4, right * (1 - lower), colour);
  blend(data, at + 4 * width, (ink - right) * lower, colour);
  blend(data, at + 4 * width + 4, right * lower, colour);
}

/** @param {Uint8ClampedArray} data @param {number} at @param {number} ink @param {Vector} colour */
function blend(data, at, ink, colour) {
  const cover = ink < 1 ? (ink * 256) | 0 : 256;
  data[at] += ((colour[0] - data[at]) * cover + 128) >> 8;
  data[at + 1] += ((colour[1] - data[at + 1]) * cover + 128) >> 8;
  data[at + 2] += ((colour[2] - data[at + 2]) * cover + 128) >> 8;
}
