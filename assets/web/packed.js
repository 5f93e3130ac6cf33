// The compact form of a flock, as docs/watching.md lays it out. src/packed writes it.

import { sceneBetween } from "murmur/scene.js";

/** @typedef {[number, number, number]} Vector */

/**
 * @typedef {object} Species
 * @property {string} name
 * @property {number} count
 * @property {number} shown
 * @property {boolean} perches
 * @property {string} colour
 * @property {"triangle" | "chevron" | "bird" | "fish" | "raptor"} shape
 * @property {number} length
 * @property {number} width
 * @property {number} fill
 * @property {boolean} stands_out
 * @property {[number, number] | null} shade_range what its first and last shades stand for, if they are a scale
 */

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {[number, number]} size of its picture
 * @property {[number, number]} range the values at the two ends of its colours
 * @property {string[]} colours
 * @property {number[]} opacities
 * @property {string} [levels] in a frame's scene: a byte for each cell of the picture, in base64
 */

/**
 * @typedef {object} Look
 * @property {string} colour_by
 * @property {string | null} attribute the one that is shown
 * @property {string[]} shades
 * @property {string} fed_colour
 * @property {string} background
 * @property {{zenith: string, horizon: string, ground: string} | null} sky
 * @property {boolean} outline
 * @property {number} haze
 * @property {string} worm_colour
 * @property {number} worm_radius
 * @property {string} obstacle_colour
 */

/**
 * @typedef {object} Viewpoint
 * @property {Vector} centre
 * @property {"whole" | "fill"} fit
 * @property {number} zoom
 * @property {number} yaw
 * @property {number} pitch
 * @property {number} field_of_view
 * @property {number} roll
 * @property {number | null} focal_length
 */

/**
 * What moves the camera. Each frame's scene has the viewpoint that comes of it.
 * @typedef {{orbit: number, track: {species: number, follow: number, wraps: boolean[]} | null}} Direction
 */

/**
 * @typedef {object} Obstacle
 * @property {Vector} centre
 * @property {Vector} half_segment
 * @property {Vector} half_size
 * @property {number} radius
 * @property {number} [placement] the one that moves it
 */

/**
 * Its lists are in base64, as src/packed/models.rs lays them out.
 * @typedef {{corners: string, unit: number, triangles: string, colours: string | null}} Model
 */

/**
 * @typedef {object} Header
 * @property {string} title
 * @property {string} description
 * @property {2 | 3} dimensions
 * @property {number} steps_per_second
 * @property {Vector} size
 * @property {Vector} low
 * @property {Vector} span
 * @property {Species[]} species
 * @property {Field[]} [fields]
 * @property {boolean} has_worms
 * @property {number} worm_stride
 * @property {Viewpoint & Direction} camera
 * @property {Look} look
 * @property {Obstacle[]} obstacles
 * @property {Model[]} models
 * @property {{model: number, axes: number[], placement?: number}[]} meshes the 3D obstacles that are made of those
 * @property {number[][]} placements each is three axes and then an origin
 * @property {Vector} shift how far the range has gone with the camera, in the steps of a word
 */

/** @typedef {{step: number, boids: Uint16Array, worms: Uint16Array, scene: Header}} PackedFrame */

/** The words of a boid's record. The last two are there in 3D only. */
export const [X, Y, BEARING, TONE, Z, CLIMB] = [0, 1, 2, 3, 4, 5];
/** Two of the tones. 0 is the species' own colour, and the shades follow these. */
export const [FED, ABSENT] = [1, 2];
/** In a species that perches, this bit of the climb says that a boid sits. */
export const SITS = 1;
/** The whole range of a coordinate, and a whole turn. */
export const RANGE = 65536;

/** @param {Header} header */
export const wordsPerBoid = (header) => 2 * header.dimensions;

/** @param {Header} header */
export const shownCount = (header) => header.species.reduce((sum, species) => sum + species.shown, 0);

/** Where the range starts now. @param {Header} scene */
export const lowOf = ({ low, span, shift }) => low.map((start, axis) => start + (span[axis] * shift[axis]) / RANGE);

/** @param {string} colour as #rrggbb @returns {Vector} */
export function channels(colour) {
  const rgb = parseInt(colour.slice(1), 16);
  return [rgb >> 16, (rgb >> 8) & 255, rgb & 255];
}

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** @param {number[]} point @param {number[] | undefined} axes three axes and then an origin */
export const placed = (point, axes) =>
  axes ? [0, 1, 2].map((axis) => [...point, 1].reduce((sum, at, row) => sum + at * axes[3 * row + axis], 0)) : point;

/** @param {Vector} from @param {Vector} to @param {number} share @returns {Vector} */
export function mix(from, to, share) {
  return /** @type {Vector} */ (from.map((start, axis) => start + (to[axis] - start) * share));
}

/**
 * A moment between two packed frames. Words wrap as the world and angles do, so each takes the short way.
 * @param {Header} header @param {PackedFrame} from @param {PackedFrame} to @param {number} share
 * @returns {PackedFrame}
 */
export function between(header, from, to, share) {
  const boids = from.boids.slice();
  const words = wordsPerBoid(header);
  const somePerch = header.species.some((species) => species.perches);
  const change = (/** @type {number} */ at) => ((to.boids[at] - from.boids[at]) << 16) >> 16;
  for (let first = 0; first < boids.length; first += words) {
    if (to.boids[first + TONE] === ABSENT) continue;
    // A boid that was caught starts again elsewhere, and must not be seen flying there.
    if (Math.abs(change(first + X)) + Math.abs(change(first + Y)) > RANGE / 8) continue;
    for (let word = 0; word < words; word++) {
      if (word !== TONE) boids[first + word] += change(first + word) * share;
    }
    if (somePerch) boids[first + CLIMB] = (boids[first + CLIMB] & ~SITS) | (from.boids[first + CLIMB] & SITS);
  }
  const scene = sceneBetween(from.scene, to.scene, share);
  return { step: from.step + (to.step - from.step) * share, boids, worms: from.worms, scene };
}
