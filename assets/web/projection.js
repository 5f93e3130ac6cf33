// From the world to pixels. It projects as src/render/projection.rs does, so both show the same view.

/** @import { Header, Vector, Viewpoint } from "murmur/packed.js" */

const RADIANS = Math.PI / 180;
/** In millimetres. */
const SENSOR_WIDTH = 36;

/** A camera placed for one picture. A 2D world is a plane at distance 1. */
export class Projection {
  /** @param {Header} header @param {Viewpoint} camera @param {number} width @param {number} height */
  constructor({ size, dimensions }, camera, width, height) {
    const is3d = dimensions === 3;
    const [yaw, pitch, half] = [camera.yaw * RADIANS, camera.pitch * RADIANS, (camera.field_of_view * RADIANS) / 2];
    const [sinYaw, cosYaw, sinPitch, cosPitch] = [Math.sin(yaw), Math.cos(yaw), Math.sin(pitch), Math.cos(pitch)];
    this.width = width;
    this.height = height;
    this.centre = camera.centre;
    const [level, plumb] = [[cosYaw, 0, -sinYaw], [sinYaw * sinPitch, -cosPitch, cosYaw * sinPitch]];
    const turned = (/** @type {number} */ degrees) =>
      level.map((part, axis) => Math.cos(degrees * RADIANS) * part + Math.sin(degrees * RADIANS) * plumb[axis]);
    this.right = is3d ? turned(camera.roll) : [1, 0, 0];
    this.down = is3d ? turned(camera.roll + 90) : [0, 1, 0];
    this.forward = is3d ? [-sinYaw * cosPitch, -sinPitch, -cosYaw * cosPitch] : [0, 0, 0];
    this.distance = is3d ? Math.hypot(...size) / 2 / Math.sin(half) / camera.zoom : 1;
    const lens = camera.focal_length ? (width * camera.focal_length) / SENSOR_WIDTH : height / 2 / Math.tan(half);
    this.focal = is3d
      ? lens
      : Math[camera.fit === "fill" ? "max" : "min"](width / size[0], height / size[1]) * camera.zoom;
    this.nearest = 0.01 * this.distance;
  }

  /** A point as the eye has it: to the right, down and ahead. @param {number[]} point @returns {Vector} */
  seen(point) {
    const along = (/** @type {number[]} */ axis) =>
      axis.reduce((sum, part, index) => sum + part * (point[index] - this.centre[index]), 0);
    return [along(this.right), along(this.down), along(this.forward) + this.distance];
  }

  /** The pixel of a point that is `seen`, and the pixels for a unit there. @param {Vector} seen @returns {Vector} */
  pixel([right, down, ahead]) {
    const scale = this.focal / Math.max(ahead, this.nearest);
    return [this.width / 2 + right * scale, this.height / 2 + down * scale, scale];
  }
}
