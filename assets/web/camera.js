// The scene's camera, with the user's own moves on top.

import { followGestures } from "murmur/gestures.js";
import { Projection } from "murmur/projection.js";

/** @import { Control } from "murmur/controls.js" */
/** @import { Point } from "murmur/gestures.js" */
/** @import { Header, Vector } from "murmur/packed.js" */

const DEGREES_PER_PIXEL = 0.3;
/** A key does as much as a drag of this length, or a pinch of this growth. */
const [KEY_PIXELS, KEY_GROWTH] = [30, 1.25];
/** The zoom is a factor, and the others are added. */
const UNMOVED = { right: 0, down: 0, zoom: 1, yaw: 0, pitch: 0 };

export class Camera {
  /** As it was last drawn. */
  #header;
  #canvas;
  #onMove;
  #moves = UNMOVED;

  /** @param {Header} header @param {HTMLCanvasElement} canvas @param {() => void} onMove */
  constructor(header, canvas, onMove) {
    this.#header = header;
    this.#canvas = canvas;
    this.#onMove = onMove;
    followGestures(canvas, {
      drag: (from, to) => this.#drag(to.x - from.x, to.y - from.y),
      pinch: (from, to, growth) => this.#pinch(from, to, growth),
      doubleTap: () => this.#set(UNMOVED),
    });
    canvas.onwheel = (event) => {
      event.preventDefault();
      // A pinch on a trackpad comes as small turns with Ctrl.
      const rate = event.ctrlKey && Math.abs(event.deltaY) < 50 ? 0.01 : 0.0015;
      this.#pinch(event, event, Math.exp(-rate * event.deltaY));
    };
  }

  /** @param {Header} scene */
  projection(scene) {
    this.#header = scene;
    const [{ centre, zoom, yaw, pitch }, moves] = [scene.camera, this.#moves];
    const moved = {
      centre: /** @type {Vector} */ ([centre[0] + moves.right, centre[1] + moves.down, centre[2]]),
      zoom: zoom * moves.zoom,
      yaw: yaw + moves.yaw,
      pitch: upright(pitch + moves.pitch),
    };
    return new Projection(scene, { ...scene.camera, ...moved }, this.#canvas.width, this.#canvas.height);
  }

  /** @param {{hasArrows: boolean}} page whether it leaves the plain arrow keys to the camera @returns {Control[]} */
  controls({ hasArrows }) {
    /** @type {Control["actions"]} */
    const moves = {};
    for (const [side, [right, down]] of Object.entries({ Left: [-1, 0], Right: [1, 0], Up: [0, -1], Down: [0, 1] })) {
      // The camera goes that way, so the picture goes the other.
      moves[`Shift+Arrow${side}`] = () => this.#drag(-right * KEY_PIXELS, -down * KEY_PIXELS);
      if (hasArrows) moves[`Arrow${side}`] = moves[`Shift+Arrow${side}`];
    }
    const [closer, farther] = [KEY_GROWTH, 1 / KEY_GROWTH].map((growth) => () => this.#zoom(growth));
    const zooms = { "+": closer, "=": closer, "-": farther };
    const reset = () => this.#set(UNMOVED);
    const does = this.#header.dimensions === 3 ? "Orbit" : "Pan";
    return [
      { does, gesture: "Drag", keys: hasArrows ? "Arrows" : "Shift and an arrow", actions: moves },
      { does: "Zoom", gesture: "Wheel or pinch", keys: "+ and −", actions: zooms },
      { does: "Reset the view", gesture: "Double click or double tap", keys: "0", actions: { 0: reset } },
    ];
  }

  /** @param {Partial<typeof UNMOVED>} change */
  #set(change) {
    this.#moves = { ...this.#moves, ...change };
    this.#onMove();
  }

  /** In CSS pixels. @param {number} right @param {number} down */
  #drag(right, down) {
    const [moves, { pitch }] = [this.#moves, this.#header.camera];
    if (this.#header.dimensions === 3) {
      const tilted = upright(pitch + moves.pitch + down * DEGREES_PER_PIXEL);
      this.#set({ yaw: moves.yaw - right * DEGREES_PER_PIXEL, pitch: tilted - pitch });
    } else {
      const units = this.#canvas.width / this.#canvas.clientWidth / this.projection(this.#header).focal;
      this.#set({ right: moves.right - right * units, down: moves.down - down * units });
    }
  }

  /** @param {number} growth */
  #zoom(growth) {
    this.#set({ zoom: Math.min(Math.max(this.#moves.zoom * growth, 1 / 8), 64) });
  }

  /** In 2D, what was at `from` ends up at `to`. @param {Point} from @param {Point} to @param {number} growth */
  #pinch(from, to, growth) {
    if (this.#header.dimensions === 3) return this.#zoom(growth);
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    const [x, y] = [left + width / 2, top + height / 2];
    this.#drag(x - from.x, y - from.y);
    this.#zoom(growth);
    this.#drag(to.x - x, to.y - y);
  }
}

/** @param {number} pitch */
const upright = (pitch) => Math.min(Math.max(pitch, -90), 90);
