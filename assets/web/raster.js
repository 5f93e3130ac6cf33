// Fills triangles and balls into an image with a depth for each pixel, on the CPU.

/** @import { Vector } from "murmur/packed.js" */
/** @import { Projection } from "murmur/projection.js" */

export class Raster {
  /** @param {number} width @param {number} height */
  constructor(width, height) {
    this.width = width;
    this.height = height;
    /** As an image's data has them. */
    this.pixels = new Int32Array(width * height);
    /** One over the depth, which changes evenly across a triangle. It is 0 where there is nothing. */
    this.nearness = new Float32Array(width * height);
  }

  /** Whether something is nearer than `depth` at this place. @param {number} x @param {number} y @param {number} depth */
  hides(x, y, depth) {
    const isWithin = x >= 0 && y >= 0 && x < this.width && y < this.height;
    return isWithin && this.nearness[(y | 0) * this.width + (x | 0)] * depth > 1;
  }

  /**
   * The parts of a square round a place in which nothing is nearer than `depth`, as a path to clip by. There is none
   * if that is all of it.
   * @param {number} x @param {number} y @param {number} reach @param {number} depth
   */
  gaps(x, y, reach, depth) {
    const [left, right] = [Math.max(Math.floor(x - reach), 0), Math.min(Math.ceil(x + reach), this.width)];
    const [top, bottom] = [Math.max(Math.floor(y - reach), 0), Math.min(Math.ceil(y + reach), this.height)];
    const runs = [];
    let isWhole = true;
    for (let row = top; row < bottom; row++) {
      for (let start = left, column = left; column <= right; column++) {
        if (column < right && this.nearness[row * this.width + column] * depth <= 1) continue;
        isWhole &&= column === right;
        if (column > start) runs.push([start, row, column - start]);
        start = column + 1;
      }
    }
    if (isWhole) return undefined;
    const path = new Path2D();
    for (const [start, row, length] of runs) path.rect(start, row, length, 1);
    return path;
  }

  /** @param {ImageData} image */
  layOver(image) {
    const behind = new Int32Array(image.data.buffer);
    for (let at = 0; at < behind.length; at++) if (this.nearness[at] > 0) behind[at] = this.pixels[at];
  }

  /** @param {Projection} view @param {Vector[]} corners as the eye has them @param {number} colour as a pixel */
  triangle(view, corners, colour) {
    // What is behind the eye is cut off, which may leave four corners.
    const ahead = corners.flatMap((corner, place) => {
      const next = corners[(place + 1) % 3];
      const share = (view.nearest - corner[2]) / (next[2] - corner[2]);
      const crossing = /** @type {Vector} */ (corner.map((at, axis) => at + share * (next[axis] - at)));
      return [...(corner[2] >= view.nearest ? [corner] : []), ...(share > 0 && share < 1 ? [crossing] : [])];
    });
    const points = ahead.map((corner) => view.pixel(corner)).map(([x, y, scale]) => [x, y, scale / view.focal]);
    for (let last = 2; last < points.length; last++) this.#fill([points[0], points[last - 1], points[last]], colour);
  }

  /**
   * @param {Projection} view @param {Vector} centre as the eye has it @param {number} radius
   * @param {(right: number, down: number, ahead: number) => number} shade gives the pixel for a normal
   */
  ball(view, centre, radius, shade) {
    if (centre[2] < view.nearest) return;
    const [x, y, scale] = view.pixel(centre);
    // A wire that is thinner than a pixel still shows.
    const size = Math.max(radius * scale, 0.71);
    const [left, right] = [Math.max(Math.ceil(x - size - 0.5), 0), Math.min(x + size - 0.5, this.width - 1)];
    for (let row = Math.max(Math.ceil(y - size - 0.5), 0); row <= Math.min(y + size - 0.5, this.height - 1); row++) {
      for (let column = left; column <= right; column++) {
        const [across, down] = [(column + 0.5 - x) / size, (row + 0.5 - y) / size];
        const bulge = Math.sqrt(1 - across * across - down * down);
        const [at, nearness] = [row * this.width + column, 1 / Math.max(centre[2] - radius * bulge, view.nearest)];
        if (!(nearness > this.nearness[at])) continue;
        this.nearness[at] = nearness;
        this.pixels[at] = shade(across, down, -bulge);
      }
    }
  }

  /** @param {number[][]} points each is x, y and a nearness @param {number} colour */
  #fill(points, colour) {
    const [top, middle, bottom] = points.sort((one, other) => one[1] - other[1]);
    /** @type {(from: number[], to: number[], y: number, part: number) => number} */
    const along = (from, to, y, part) => from[part] + ((to[part] - from[part]) * (y - from[1])) / (to[1] - from[1]);
    for (let row = Math.max(Math.ceil(top[1] - 0.5), 0); row < Math.min(bottom[1] - 0.5, this.height); row++) {
      const y = row + 0.5;
      const [from, to] = y < middle[1] ? [top, middle] : [middle, bottom];
      const [one, other, start] = [along(top, bottom, y, 0), along(from, to, y, 0), along(top, bottom, y, 2)];
      const slope = (along(from, to, y, 2) - start) / (other - one);
      const end = Math.min(Math.max(one, other) - 0.5, this.width);
      for (let column = Math.max(Math.ceil(Math.min(one, other) - 0.5), 0); column < end; column++) {
        const at = row * this.width + column;
        const nearness = start + slope * (column + 0.5 - one);
        if (nearness <= this.nearness[at]) continue;
        this.nearness[at] = nearness;
        this.pixels[at] = colour;
      }
    }
  }
}
