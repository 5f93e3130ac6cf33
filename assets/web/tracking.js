// How far a camera that tracks a species has gone with it.

import { ABSENT, RANGE, TONE, X, Y, Z, wordsPerBoid } from "murmur/packed.js";

/** @import { Header } from "murmur/packed.js" */

/** This many boids give a centre that is steady to the eye. */
const ENOUGH = 2000;

/**
 * From the camera's own centre. Along an axis that wraps, a species' centre is its circular mean.
 * @param {Header} header @param {Uint16Array} boids @returns {number[]}
 */
export function trackedShift(header, boids) {
  const { camera: { track, centre }, species, low, span, dimensions } = header;
  if (!track) return [0, 0, 0];
  const first = species.slice(0, track.species).reduce((sum, { shown }) => sum + shown, 0);
  const { shown } = species[track.species];
  const taken = Math.min(shown, ENOUGH);
  const records = Array.from({ length: taken }, (_, index) => first + Math.floor((index * shown) / taken))
    .map((boid) => boid * wordsPerBoid(header))
    .filter((record) => boids[record + TONE] !== ABSENT);
  return [X, Y, Z].map((word, axis) => {
    if (axis >= dimensions || records.length === 0) return 0;
    const mean = (/** @type {(share: number) => number} */ of) =>
      records.reduce((sum, record) => sum + of(boids[record + word] / RANGE), 0) / records.length;
    const turn = 2 * Math.PI;
    const share = track.wraps[axis]
      ? (Math.atan2(mean((share) => Math.sin(turn * share)), mean((share) => Math.cos(turn * share))) / turn + 1) % 1
      : mean((share) => share);
    return track.follow * (low[axis] + span[axis] * share - centre[axis]);
  });
}
