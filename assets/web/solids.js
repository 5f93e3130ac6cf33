// The obstacles of a 3D world, lit and with their depths, so that boids can pass behind them.

import { bytesOf, channels, mix, placed } from "murmur/packed.js";
import { Raster } from "murmur/raster.js";

/** @import { Header, Model, Obstacle, Vector } from "murmur/packed.js" */
/** @import { Projection } from "murmur/projection.js" */

/** A box's corners have a bit for each axis. */
const FACES = [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
const TO_LIGHT = [-0.45, 0.75, 0.48];
const AMBIENT = 0.55;
/** A capsule is drawn as a row of at most this many balls. */
const MOST_BALLS = 2000;

export class Solids {
  #raster = new Raster(0, 0);
  #drawn = "";
  #models;

  /** @param {Model[]} models */
  constructor(models) {
    this.#models = models.map(({ corners, unit, triangles, colours }) => ({
      corners: Float32Array.from(new Int16Array(bytesOf(corners).buffer), (word) => word * unit),
      triangles: new Uint16Array(bytesOf(triangles).buffer),
      colours: colours === null ? null : bytesOf(colours),
    }));
  }

  /** It is drawn anew only once something has moved. @param {Header} scene @param {Projection} view */
  seen({ obstacles, meshes, placements, look }, view) {
    const wanted = JSON.stringify([obstacles, placements, look.obstacle_colour, look.sky, view]);
    if (wanted === this.#drawn) return this.#raster;
    this.#drawn = wanted;
    if (this.#raster.width === view.width && this.#raster.height === view.height) this.#raster.nearness.fill(0);
    else this.#raster = new Raster(view.width, view.height);

    const [plain, light] = [channels(look.obstacle_colour), new Light(look, view)];
    for (const obstacle of obstacles) this.#drawShape(obstacle, view, light, plain);
    for (const { model, axes, placement } of meshes) {
      const { corners, triangles, colours } = this.#models[model];
      const seen = Array.from({ length: corners.length / 3 }, (_, corner) =>
        view.seen(placed(placed([...corners.subarray(3 * corner, 3 * corner + 3)], axes), placements[placement ?? -1])),
      );
      for (let at = 0; at < triangles.length; at += 3) {
        const own = [seen[triangles[at]], seen[triangles[at + 1]], seen[triangles[at + 2]]];
        this.#raster.triangle(view, own, light.onFace(own, colours?.subarray(at, at + 3) ?? plain));
      }
    }
    return this.#raster;
  }

  /** @param {Obstacle} obstacle @param {Projection} view @param {Light} light @param {Vector} colour */
  #drawShape({ centre, half_segment, half_size, radius }, view, light, colour) {
    /** @param {Vector} half @param {number} corner */
    const seen = (half, corner) => view.seen(centre.map((at, axis) => at + half[axis] * ((corner >> axis) & 1 ? 1 : -1)));
    if (radius === 0) {
      for (const [first, ...others] of FACES.map((face) => face.map((corner) => seen(half_size, corner)))) {
        const shade = light.onFace([first, ...others], colour);
        for (const half of [0, 1]) this.#raster.triangle(view, [first, others[half], others[half + 1]], shade);
      }
      return;
    }
    const [from, to] = [seen(half_segment, 0), seen(half_segment, 7)];
    const stride = Math.max(radius / 3, Math.max(Math.min(from[2], to[2]), view.nearest) / view.focal);
    const strides = Math.min(Math.ceil((2 * Math.hypot(...half_segment)) / stride), MOST_BALLS);
    for (let ball = 0; ball <= strides; ball++) {
      this.#raster.ball(view, mix(from, to, ball / (strides || 1)), radius, (...normal) => light.on(normal, colour));
    }
  }
}

/** From above, and as dim and warm as any sky is. */
class Light {
  #direction;
  #tint;

  /** @param {Header["look"]} look @param {Projection} view */
  constructor({ sky }, { right, down, forward }) {
    this.#direction = [right, down, forward].map((axis) => dot(axis, TO_LIGHT));
    this.#tint = sky ? mix(channels(sky.horizon), channels(sky.zenith), 0.4).map((level) => level / 230) : [1, 1, 1];
  }

  /** @param {number[]} normal @param {ArrayLike<number>} colour @returns {number} a pixel */
  on(normal, colour) {
    const strength = AMBIENT + (1 - AMBIENT) * Math.max(dot(normal, this.#direction), 0);
    const level = (/** @type {number} */ channel) => Math.min(colour[channel] * this.#tint[channel] * strength, 255);
    return level(0) | (level(1) << 8) | (level(2) << 16) | (255 << 24);
  }

  /** On the side that faces the eye. @param {Vector[]} corners @param {ArrayLike<number>} colour */
  onFace([first, second, third], colour) {
    const [one, other] = [second, third].map((corner) => corner.map((at, axis) => at - first[axis]));
    const normal = [1, 2, 0].map((axis) => one[axis] * other[(axis + 1) % 3] - one[(axis + 1) % 3] * other[axis]);
    const size = -Math.sign(dot(normal, first)) * Math.hypot(...normal) || 1;
    return this.on(normal.map((part) => part / size), colour);
  }
}

/** @param {number[]} one @param {number[]} other */
const dot = (one, other) => one[0] * other[0] + one[1] * other[1] + one[2] * other[2];
