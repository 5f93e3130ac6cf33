// Where a graph's nodes go. d3-force spreads them, and no node's box is left over another's.

import { forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import { moved, nearestRoom, within } from "murmur/spacing.js";

/** @import { Box, Point } from "murmur/spacing.js" */
/** @typedef {Point & {fx?: number | null, fy?: number | null, box: Box}} Body `box` holds its shape and label */
/** @typedef {{source: Body, target: Body}} Spring */

const UNTANGLING_TRIES = 16;
/** Points that are nearer than this make no more clutter than at this distance. */
const NEAR = 17;

export class Layout {
  /** The origin is in their middle. @type {Box} */
  walls = { left: 0, top: 0, right: 0, bottom: 0 };
  #springs = forceLink(/** @type {Spring[]} */ ([])).strength(0.6);
  #forces = forceSimulation(/** @type {Body[]} */ ([]));

  /** @param {() => void} onMove */
  constructor(onMove) {
    this.#forces
      .force("springs", this.#springs)
      .force("room", () => this.#makeRoom())
      .on("tick", () => {
        this.#makeRoom();
        onMove();
      });
  }

  /** @param {Body[]} bodies @param {Spring[]} springs */
  arrange(bodies, springs) {
    this.#springs.links([]);
    this.#forces.nodes(bodies);
    this.#springs.links(springs);
    this.#untangle();
  }

  /** The pull towards the middle is weaker along the longer side. @param {number} width @param {number} height */
  resize(width, height) {
    const before = this.walls;
    this.walls = { left: -width / 2, top: -height / 2, right: width / 2, bottom: height / 2 };
    this.#springs.distance(Math.sqrt(width * height) / 4.2);
    this.#forces
      .force("repulsion", forceManyBody().strength(-Math.min((width * height) / 160, 1400)))
      .force("x", forceX().strength((150 / width) ** 2))
      .force("y", forceY().strength((150 / height) ** 2));
    // A line more in the footer should not shuffle the graph, but a turn of the phone may.
    if (Math.hypot(this.walls.right - before.right, this.walls.bottom - before.bottom) > 30) this.#untangle();
    else this.#stir();
  }

  /** Without a place, it is free again. @param {Body} body @param {Point} [place] */
  pin(body, place) {
    Object.assign(body, { fx: place?.x, fy: place?.y });
    this.#stir();
  }

  #stir() {
    this.#forces.alpha(Math.max(this.#forces.alpha(), 0.1)).restart();
  }

  /** Forces alone can't undo a tangle, so this settles from other starts too, and takes one that is clearly neater. */
  #untangle() {
    const [bodies, random, { right, bottom }] = [this.#forces.nodes(), this.#forces.randomSource(), this.walls];
    const places = () => bodies.map(({ x, y }) => ({ x, y }));
    let best = { clutter: Infinity, places: places() };
    for (let tries = 0; tries < UNTANGLING_TRIES; tries++) {
      this.#forces.alpha(1).tick(150);
      const clutter = clutterOf(bodies, this.#springs.links(), this.walls);
      if (clutter < 0.95 * best.clutter) best = { clutter, places: places() };
      for (const body of bodies) Object.assign(body, { x: (2 * random() - 1) * right, y: (2 * random() - 1) * bottom });
    }
    bodies.forEach((body, index) => Object.assign(body, best.places[index], { vx: 0, vy: 0 }));
    this.#forces.restart();
  }

  /** The pinned choose first. */
  #makeRoom() {
    const isFree = (/** @type {Body} */ body) => Number(typeof body.fx !== "number");
    /** @type {Box[]} */
    const taken = [];
    for (const body of [...this.#forces.nodes()].sort((one, other) => isFree(one) - isFree(other))) {
      Object.assign(body, nearestRoom(body.box, body, taken, this.walls) ?? within(body.box, body, this.walls));
      taken.push(moved(body.box, body));
    }
  }
}

/**
 * Grows as nodes and points along the links come near each other, and as links come near the walls.
 * @param {Body[]} bodies @param {Spring[]} springs @param {Box} walls
 */
function clutterOf(bodies, springs, { right, bottom }) {
  const alongSprings = springs.flatMap(({ source: from, target: to }) =>
    [0.3, 0.5, 0.7].map((share) => ({ x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share })),
  );
  const points = [...bodies, ...alongSprings];
  const nearness = points.flatMap((one, index) =>
    points.slice(0, index).map((other) => 1 / (NEAR ** 2 + (one.x - other.x) ** 2 + (one.y - other.y) ** 2)),
  );
  const gaps = alongSprings.map(({ x, y }) => Math.min(right - Math.abs(x), bottom - Math.abs(y)));
  return [...nearness, ...gaps.map((gap) => 2 / (NEAR ** 2 + gap ** 2))].reduce((sum, part) => sum + part, 0);
}
