// Lays the fields' pictures on the backdrop. In 3D each is a map on the ground.

import { bytesOf, channels, mix } from "murmur/packed.js";

/** @import { Field, Header } from "murmur/packed.js" */
/** @import { Projection } from "murmur/projection.js" */

/** @param {ImageData} image @param {Header} header @param {Projection} view */
export function drawFields(image, header, view) {
  for (const field of header.fields ?? []) {
    if (field.levels && field.opacities[6] > 0) drawField(image, field, bytesOf(field.levels), groundOf(header, view));
  }
}

/**
 * Where pixels lie on the ground, as shares of the world's two sides, both times a third number that is above 0 unless
 * they show sky. All three change evenly along a row: this gives them for its first pixel, and the way to the next.
 * @param {Header} header @param {Projection} view @returns {(row: number) => number[][]}
 */
function groundOf({ size, dimensions }, view) {
  const { centre, right, down, forward, distance, focal } = view;
  const eye = centre.map((at, axis) => at - distance * forward[axis]);
  /** @param {number[]} ray @param {number} nearnessIn2d */
  const terms = (ray, nearnessIn2d) => {
    const [axes, nearness] = dimensions === 3 ? [[0, 2], -ray[1] / eye[1]] : [[0, 1], nearnessIn2d];
    return [...axes.map((axis) => (eye[axis] * nearness + ray[axis]) / size[axis]), nearness];
  };
  const step = terms(right.map((part) => part / focal), 0);
  return (row) => {
    const [across, below] = [(0.5 - view.width / 2) / focal, (row + 0.5 - view.height / 2) / focal];
    return [terms(forward.map((ahead, axis) => ahead + across * right[axis] + below * down[axis]), 1), step];
  };
}

/** For each level, the colour times its opacity, and then the share of what is behind. @param {Field} field */
function inksOf({ colours, opacities }) {
  const inks = new Float32Array(4 * 256);
  for (let level = 0; level < 256; level++) {
    const stop = Math.min(Math.floor((6 * level) / 255), 5);
    const share = (6 * level) / 255 - stop;
    const opacity = opacities[stop] + (opacities[stop + 1] - opacities[stop]) * share;
    const colour = mix(channels(colours[stop]), channels(colours[stop + 1]), share);
    inks.set([...colour.map((channel) => channel * opacity), 1 - opacity], 4 * level);
  }
  return inks;
}

/** @param {ImageData} image @param {Field} field @param {Uint8Array} levels @param {ReturnType<typeof groundOf>} ground */
function drawField({ data, width, height }, field, levels, ground) {
  const [inks, [columns, rows]] = [inksOf(field), field.size];
  const pixels = new Int32Array(data.buffer);
  for (let row = 0; row < height; row++) {
    const [[firstU, firstV, firstNearness], [stepU, stepV, stepNearness]] = ground(row);
    for (let column = 0; column < width; column++) {
      const reach = 1 / (firstNearness + column * stepNearness);
      const u = (firstU + column * stepU) * reach;
      const v = (firstV + column * stepV) * reach;
      if (!(reach > 0 && u >= 0 && u <= 1 && v >= 0 && v <= 1)) continue;
      const x = Math.max(u * columns - 0.5, 0);
      const y = Math.max(v * rows - 0.5, 0);
      const at = (y | 0) * columns + (x | 0);
      const beside = x + 1 < columns ? 1 : 0;
      const under = y + 1 < rows ? columns : 0;
      const upper = levels[at] + (levels[at + beside] - levels[at]) * (x - (x | 0));
      const lower = levels[at + under] + (levels[at + under + beside] - levels[at + under]) * (x - (x | 0));
      const ink = (upper + (lower - upper) * (y - (y | 0)) + 0.5) << 2;
      const behind = pixels[row * width + column];
      const clear = inks[ink + 3];
      const red = inks[ink] + (behind & 255) * clear + 0.5;
      const green = inks[ink + 1] + ((behind >> 8) & 255) * clear + 0.5;
      const blue = inks[ink + 2] + ((behind >> 16) & 255) * clear + 0.5;
      pixels[row * width + column] = red | (green << 8) | (blue << 16) | (255 << 24);
    }
  }
}
