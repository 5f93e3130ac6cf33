// Room for a box among others.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/** Boxes that were set side by side must not overlap by rounding. */
const SLACK = 0.01;

/** @param {Box} box @param {Point} by @returns {Box} */
export const moved = ({ left, top, right, bottom }, { x, y }) => ({
  left: left + x,
  top: top + y,
  right: right + x,
  bottom: bottom + y,
});

/** The nearest place at which a box is inside the walls. @param {Box} box @param {Point} wanted @param {Box} walls */
export const within = (box, { x, y }, walls) => ({
  x: Math.min(Math.max(x, walls.left - box.left), walls.right - box.right),
  y: Math.min(Math.max(y, walls.top - box.top), walls.bottom - box.bottom),
});

/**
 * The nearest place at which a box is inside the walls and clear of the others, if there is one.
 * @param {Box} box about its own place @param {Point} wanted @param {Box[]} others @param {Box} walls
 * @returns {Point | undefined}
 */
export function nearestRoom(box, wanted, others, walls) {
  const start = within(box, wanted, walls);
  // Along each axis, the best place is the wanted one or touches another box.
  const xs = [start.x, ...others.flatMap(({ left, right }) => [left - box.right - SLACK, right - box.left + SLACK])];
  const ys = [start.y, ...others.flatMap(({ top, bottom }) => [top - box.bottom - SLACK, bottom - box.top + SLACK])];
  let [best, least] = [/** @type {Point | undefined} */ (undefined), Infinity];
  for (const x of xs) {
    for (const y of ys) {
      if ((x - start.x) ** 2 + (y - start.y) ** 2 >= least) continue;
      const place = within(box, { x, y }, walls);
      const there = moved(box, place);
      if (others.some((other) => overlap(there, other))) continue;
      [best, least] = [place, (place.x - start.x) ** 2 + (place.y - start.y) ** 2];
    }
  }
  return best;
}

/** @param {Box} one @param {Box} other */
const overlap = (one, other) =>
  one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
