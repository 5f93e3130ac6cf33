// All that a picture shows besides boids, fields and 3D obstacles.

import { RANGE, channels, lowOf, mix, placed } from "murmur/packed.js";

/** @import { Projection } from "murmur/projection.js" */
/** @import { Header, Vector } from "murmur/packed.js" */

/** A box's corners have a bit for each axis. */
const CORNERS = [0, 1, 2, 3, 4, 5, 6, 7];
/** Under a camera that rolls, this many pixels of a row share a colour. */
const TILTED_RUN = 8;

/**
 * Fills `image` with the background, or with a sky over its reflection.
 * @param {ImageData} image @param {Header} header @param {Projection} view
 */
export function fillBackdrop(image, { look }, view) {
  const pixels = new Uint32Array(image.data.buffer);
  // Under a level camera, each row has one colour.
  const run = look.sky && view.right[1] !== 0 ? TILTED_RUN : image.width;
  const [background, zenith, horizon, ground] = [look.background, look.sky?.zenith, look.sky?.horizon, look.sky?.ground].map(
    (colour) => channels(colour ?? look.background),
  );
  for (let row = 0; row < image.height; row++) {
    for (let column = 0; column < image.width; column += run) {
      let colour = background;
      if (look.sky) {
        const [right, down] = [(column + (run - image.width) / 2) / view.focal, (row - image.height / 2) / view.focal];
        const rise = (view.forward[1] + right * view.right[1] + down * view.down[1]) / Math.hypot(1, right, down);
        colour = mix(zenith, horizon, Math.exp(-3.5 * Math.abs(rise)));
        if (rise < 0) colour = mix(colour, ground, 0.85 - 0.62 * Math.exp(7 * rise));
      }
      const first = row * image.width + column;
      image.data.set([...colour, 255], 4 * first);
      pixels.fill(pixels[first], first, first + Math.min(run, image.width - column));
    }
  }
}

/** @param {CanvasRenderingContext2D} context @param {Header} header @param {Projection} view */
export function drawOutline(context, { size, look }, view) {
  const corners = CORNERS.map((corner) => view.seen(size.map((side, axis) => side * ((corner >> axis) & 1))));
  const isLight = channels(look.sky?.horizon ?? look.background).reduce((sum, level) => sum + level) > 382;
  context.strokeStyle = isLight ? "#00000038" : "#ffffff30";
  context.lineWidth = 1;
  context.beginPath();
  for (const corner of CORNERS) {
    for (const bit of [1, 2, 4]) {
      if (!(corner & bit)) traceSegment(context, view, corners[corner], corners[corner | bit]);
    }
  }
  context.stroke();
}

/** Those of a 2D world. @param {CanvasRenderingContext2D} context @param {Header} header @param {Projection} view */
export function drawObstacles(context, { obstacles, placements, look }, view) {
  context.fillStyle = context.strokeStyle = look.obstacle_colour;
  context.lineCap = "round";
  // A picture is many thin blocks, which would show their seams if each were filled by itself.
  const blocks = new Path2D();
  for (const { centre, half_segment, half_size, radius, placement } of obstacles) {
    /** @param {Vector} half @param {number} corner */
    const pixel = (half, corner) => {
      const point = centre.map((at, axis) => at + half[axis] * ((corner >> axis) & 1 ? 1 : -1));
      return view.pixel(view.seen(placed(point, placements[placement ?? -1])));
    };
    if (radius > 0) {
      const [[x, y, scale], [endX, endY]] = [pixel(half_segment, 0), pixel(half_segment, 3)];
      context.lineWidth = 2 * radius * scale;
      context.beginPath();
      context.arc(x, y, radius * scale, 0, 2 * Math.PI);
      context.fill();
      context.stroke(new Path2D(`M${x} ${y}L${endX} ${endY}`));
    } else {
      const corners = [0, 1, 3, 2].map((corner) => pixel(half_size, corner));
      corners.forEach(([x, y], place) => (place === 0 ? blocks.moveTo(x, y) : blocks.lineTo(x, y)));
    }
  }
  context.fill(blocks);
}

/**
 * @param {CanvasRenderingContext2D} context @param {Header} header @param {Projection} view
 * @param {Uint16Array} words @param {import("murmur/raster.js").Raster} [solids]
 */
export function drawWorms(context, header, view, words, solids) {
  const [{ span, shift, look, dimensions }, low] = [header, lowOf(header)];
  context.fillStyle = look.worm_colour;
  for (let first = 0; first < words.length; first += dimensions) {
    const along = (/** @type {number} */ axis) =>
      low[axis] + (span[axis] * ((words[first + axis] - shift[axis]) & 0xffff)) / RANGE;
    const seen = view.seen([along(0), along(1), dimensions === 3 ? along(2) : 0]);
    if (seen[2] < view.nearest) continue;
    const [x, y, scale] = view.pixel(seen);
    if (solids?.hides(x, y, seen[2] - look.worm_radius)) continue;
    const radius = look.worm_radius * scale;
    if (radius < 1) {
      // A square of the same area is many times as fast.
      context.fillRect(x - radius, y - radius, 1.8 * radius, 1.8 * radius);
    } else {
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fill();
    }
  }
}

/**
 * Adds the part of a segment that is ahead of the eye.
 * @param {CanvasRenderingContext2D} context @param {Projection} view @param {Vector} from @param {Vector} to
 */
function traceSegment(context, view, from, to) {
  if (Math.max(from[2], to[2]) < view.nearest) return;
  const crossing = mix(from, to, (view.nearest - from[2]) / (to[2] - from[2]));
  const [start, end] = [from, to].map((point) => view.pixel(point[2] < view.nearest ? crossing : point));
  context.moveTo(start[0], start[1]);
  context.lineTo(end[0], end[1]);
}
