// Boids that are large enough to have an outline.

/** @import { Species, Vector } from "murmur/packed.js" */

/** @typedef {{shape: keyof typeof SIDES, length: number, width: number, fill: number}} Figure */

/**
 * @typedef {object} Shape
 * @property {Figure} figure
 * @property {number} x
 * @property {number} y
 * @property {number} bodyX from tail to nose, in pixels
 * @property {number} bodyY
 * @property {number} scale pixels for a unit of its own size
 * @property {Vector} colour
 * @property {number} opacity
 * @property {Path2D} [gaps] where it shows, if obstacles hide any of it
 */

/** One side of each outline, from the nose at 0.5 to the tail at -0.5, and out to 0.5. */
const SIDES = {
  triangle: [[0.5, 0], [-0.5, 0.5]],
  chevron: [[0.5, 0], [-0.5, 0.5], [-0.22, 0]],
  bird: [[0.5, 0], [0.22, 0.07], [0.22, 0.24], [-0.16, 0.5], [-0.09, 0.22], [-0.16, 0.05], [-0.5, 0.09]],
  raptor: [[0.5, 0], [0.3, 0.05], [0.34, 0.22], [0.1, 0.5], [-0.06, 0.4], [-0.1, 0.04], [-0.5, 0.07]],
  fish: [[0.5, 0], [0.38, 0.22], [0.15, 0.29], [-0.3, 0.06], [-0.5, 0.28], [-0.4, 0]],
  folded: [[0.5, 0], [0.4, 0.24], [0.28, 0.26], [0.1, 0.5], [-0.1, 0.44], [-0.3, 0.16], [-0.5, 0.1]],
};

/** A bird closes its wings to sit, and other shapes stay as they are. @param {Species} species @returns {Figure} */
export function sittingFigure(species) {
  const { shape, length } = species;
  return shape === "bird" || shape === "raptor" ? { shape: "folded", length, width: 0.34 * length, fill: 0.6 } : species;
}

/** Its corners, as shares of its length and width. @param {Figure["shape"]} shape */
export const cornersOf = (shape) => [...SIDES[shape], ...SIDES[shape].map(([along, aside]) => [along, -aside]).reverse()];

/** @type {Record<string, Path2D>} */
const OUTLINES = {};
for (const shape of /** @type {Figure["shape"][]} */ (Object.keys(SIDES))) {
  OUTLINES[shape] = new Path2D(`M${cornersOf(shape).join("L")}`);
}

/** Draws the nearer over the farther. @param {CanvasRenderingContext2D} context @param {Shape[]} shapes */
export function drawShapes(context, shapes) {
  let lastColour;
  for (const { figure, x, y, bodyX, bodyY, scale, colour, opacity, gaps } of shapes.sort((a, b) => a.scale - b.scale)) {
    const angle = Math.atan2(bodyY, bodyX);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    // One that flies straight at the eye keeps some length.
    const length = Math.max(Math.hypot(bodyX, bodyY), 0.3 * figure.length * scale);
    const width = figure.width * scale;
    if (colour !== lastColour) context.fillStyle = `rgb(${colour})`;
    lastColour = colour;
    context.globalAlpha = opacity;
    if (gaps) {
      context.save();
      context.resetTransform();
      context.clip(gaps);
    }
    context.setTransform(length * cos, length * sin, -width * sin, width * cos, x, y);
    context.fill(OUTLINES[figure.shape]);
    if (gaps) context.restore();
  }
  context.resetTransform();
  context.globalAlpha = 1;
}
