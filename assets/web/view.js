// Draws packed frames on a 2D canvas, which every browser has, with or without a GPU.

import { drawFields } from "murmur/fields.js";
import { drawObstacles, drawOutline, drawWorms, fillBackdrop } from "murmur/scenery.js";
import { drawShapes, sittingFigure } from "murmur/shapes.js";
import { Solids } from "murmur/solids.js";
import { ABSENT, BEARING, CLIMB, RANGE, SITS, TONE, X, Y, Z, channels, lowOf, mix, wordsPerBoid } from "murmur/packed.js";
import { LONGEST_SPECK, SUBPIXELS, drawSpeck } from "murmur/specks.js";

/** @import { Camera } from "murmur/camera.js" */
/** @import { Projection } from "murmur/projection.js" */
/** @import { Raster } from "murmur/raster.js" */
/** @import { Shape } from "murmur/shapes.js" */
/** @import { PackedFrame, Species, Header } from "murmur/packed.js" */

/** The pixels are filled by the CPU, so a dense screen gets fewer than it has. */
const MOST_PIXELS = 2.5e6;
/** Past this many outlines, the remaining boids are specks whatever their size. */
const MOST_SHAPES = 20_000;
/** A boid that stands out is never shorter than this many CSS pixels. */
const STANDING_OUT = 9;
const HUES = 96;
/** The spine of one that sits, forwards and upwards, in its own lengths. */
const [SITTING_FORWARD, SITTING_UP] = [0.68, 0.5];
/** By an angle's high byte. */
const SINES = Float64Array.from({ length: 256 }, (_, index) => Math.sin((2 * Math.PI * index) / 256));

export class View {
  #context;
  #camera;
  #image = new ImageData(1, 1);
  /** @type {Solids | undefined} */
  #solids;

  /** @param {HTMLCanvasElement} canvas @param {Camera} camera */
  constructor(canvas, camera) {
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    this.#camera = camera;
  }

  /** @param {PackedFrame} packed */
  draw(packed) {
    const [header, context] = [packed.scene, this.#context];
    this.#fitCanvas();
    const view = this.#camera.projection(header);
    fillBackdrop(this.#image, header, view);
    drawFields(this.#image, header, view);
    const hasSolids = header.dimensions === 3 && header.obstacles.length + header.meshes.length > 0;
    const solids = hasSolids ? (this.#solids ??= new Solids(header.models)).seen(header, view) : undefined;
    solids?.layOver(this.#image);

    /** @type {Shape[]} */
    const shapes = [];
    let first = 0;
    for (const species of header.species) {
      const records = packed.boids.subarray(first, (first += species.shown * wordsPerBoid(header)));
      this.#classify(header, species, records, view, shapes, solids);
    }
    context.putImageData(this.#image, 0, 0);
    if (header.dimensions === 2) drawObstacles(context, header, view);
    drawWorms(context, header, view, packed.worms, solids);
    drawShapes(context, shapes);
    if (header.look.outline) drawOutline(context, header, view);
  }

  #fitCanvas() {
    const { canvas } = this.#context;
    const { clientWidth, clientHeight } = canvas;
    const density = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (clientWidth * clientHeight)));
    const [width, height] = [clientWidth, clientHeight].map((side) => Math.max(Math.round(side * density), 1));
    if (width !== this.#image.width || height !== this.#image.height) {
      Object.assign(canvas, { width, height });
      this.#image = new ImageData(width, height);
    }
  }

  /**
   * Draws the small boids of one species, and adds the large ones to `shapes`. This loop is most of a
   * frame's time, so it spells out the projection.
   * @param {Header} header @param {Species} species @param {Uint16Array} records
   * @param {Projection} view @param {Shape[]} shapes @param {Raster} [solids]
   */
  #classify(header, species, records, view, shapes, solids) {
    const { span, size, dimensions, look, shift: [shiftX, shiftY, shiftZ] } = header;
    const palette = [species.colour, look.fed_colour, species.colour, ...look.shades].map(channels);
    const { width, height, focal, nearest } = view;
    const [words, is3d] = [wordsPerBoid(header), dimensions === 3];
    const sheet = { pixels: new Int32Array(this.#image.data.buffer), width: width | 0, height: height | 0 };
    const [[rightX, rightY, rightZ], [downX, downY, downZ]] = [view.right, view.down];
    const [aheadX, aheadY, aheadZ] = view.forward;
    const [lowRight, lowDown, lowAhead] = view.seen(lowOf(header));
    const [unitX, unitY, unitZ] = span.map((side) => side / RANGE);
    const hues = species.stands_out || look.colour_by !== "heading" ? null : huesOf(look.shades);
    const density = width / this.#context.canvas.clientWidth;
    const leastScale = species.stands_out ? (STANDING_OUT * density) / species.length : 0;
    const [extent, sitter] = [Math.max(species.length, species.width), sittingFigure(species)];
    const [area, sittingArea] = [species, sitter].map((figure) => figure.length * figure.width * figure.fill);
    // A sample is drawn heavier, so that a flock keeps its weight.
    const weight = Math.min(Math.max(species.count / species.shown, 1), 16);
    const across = Math.hypot(...size) / 2;
    const [hazeStart, hazeRate] = [Math.max(view.distance - across / 2, 0), (1.2 * look.haze) / across];

    for (let at = 0; at < records.length; at += words) {
      const tone = records[at + TONE];
      const worldX = ((records[at + X] - shiftX) & 0xffff) * unitX;
      const sits = species.perches && (records[at + CLIMB] & SITS) !== 0;
      // The position of one that sits is that of its feet.
      const rise = sits ? SITTING_UP : 0;
      const worldY = ((records[at + Y] - shiftY) & 0xffff) * unitY + (rise * species.length) / 2;
      const worldZ = is3d ? ((records[at + Z] - shiftZ) & 0xffff) * unitZ : 0;
      const depth = lowAhead + worldX * aheadX + worldY * aheadY + worldZ * aheadZ;
      if (tone === ABSENT || depth < nearest) continue;
      const x = width / 2 + ((lowRight + worldX * rightX + worldY * rightY + worldZ * rightZ) * focal) / depth;
      const y = height / 2 + ((lowDown + worldX * downX + worldY * downY + worldZ * downZ) * focal) / depth;
      const scale = Math.max(focal / depth, leastScale);
      const reach = extent * scale;
      if (x < -reach || y < -reach || x > width + reach || y > height + reach) continue;

      const bearing = records[at + BEARING] >> 8;
      const climb = is3d ? records[at + CLIMB] >> 8 : 0;
      const forward = sits ? SITTING_FORWARD : 1;
      const level = forward * SINES[(climb + 64) & 255];
      const headingX = level * SINES[(bearing + 64) & 255];
      const headingY = level * SINES[bearing] + rise;
      const headingZ = forward * SINES[climb];
      const bodyX = (headingX * rightX + headingY * rightY + headingZ * rightZ) * species.length * scale;
      const bodyY = (headingX * downX + headingY * downY + headingZ * downZ) * species.length * scale;
      let colour = palette[tone];
      // Every colour is some heading, so none is left to tell who has fed.
      if (hues) {
        const turns = is3d ? Math.atan2(bodyY, bodyX) / (2 * Math.PI) : bearing / 256;
        colour = hues[Math.floor((2 - turns) * HUES) % HUES];
      }
      const opacity = is3d ? Math.exp(-hazeRate * Math.min(Math.max(depth - hazeStart, 0), 2 * across)) : 1;
      // From a little nearer, so that a perch doesn't hide who sits on it.
      const front = depth - extent;
      if (species.stands_out || (reach > LONGEST_SPECK && shapes.length < MOST_SHAPES)) {
        const figure = sits ? sitter : species;
        shapes.push({ figure, x, y, bodyX, bodyY, scale, colour, opacity, gaps: solids?.gaps(x, y, 0.75 * reach, front) });
      } else if (!solids?.hides(x, y, front)) {
        const ink = ((sits ? sittingArea : area) * scale * scale * weight * opacity * SUBPIXELS + 0.5) | 0;
        const packed = colour[0] | (colour[1] << 8) | (colour[2] << 16);
        const fineX = (x * SUBPIXELS) | 0;
        const fineY = (y * SUBPIXELS) | 0;
        drawSpeck(sheet, fineX, fineY, (bodyX * SUBPIXELS) | 0, (bodyY * SUBPIXELS) | 0, ink, packed);
      }
    }
  }
}

/** Round the compass, for a look that colours by heading. @param {string[]} shades */
const huesOf = (shades) =>
  Array.from({ length: HUES }, (_, hue) => {
    const place = (hue / HUES) * (shades.length - 1);
    return mix(channels(shades[Math.floor(place)]), channels(shades[Math.ceil(place)]), place % 1);
  });
