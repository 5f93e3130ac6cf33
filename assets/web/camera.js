// The scenario's camera, as the user moves it.

import { followGestures } from "murmur/gestures.js";
import { Projection } from "murmur/projection.js";

/** @import { Control } from "murmur/controls.js" */
/** @import { Point } from "murmur/gestures.js" */
/** @import { Header, Vector, Viewpoint } from "murmur/packed.js" */

const DEGREES_PER_PIXEL = 0.3;
/** A key does as much as a drag of this length, or a pinch of this growth. */
const [KEY_PIXELS, KEY_GROWTH] = [30, 1.25];

export class Camera {
  #header;
  #canvas;
  #onMove;
  #state;

  /** @param {Header} header @param {HTMLCanvasElement} canvas @param {() => void} onMove */
  constructor(header, canvas, onMove) {
    this.#header = header;
    this.#canvas = canvas;
    this.#onMove = onMove;
    this.#state = header.camera;
    followGestures(canvas, {
      drag: (from, to) => this.#drag(to.x - from.x, to.y - from.y),
      pinch: (from, to, growth) => this.#pinch(from, to, growth),
      doubleTap: () => this.#set(header.camera),
    });
    canvas.onwheel = (event) => {
      event.preventDefault();
      // A pinch on a trackpad comes as small turns with Ctrl.
      const rate = event.ctrlKey && Math.abs(event.deltaY) < 50 ? 0.01 : 0.0015;
      this.#pinch(event, event, Math.exp(-rate * event.deltaY));
    };
  }

  /** @param {number} step the orbit goes by the run's own clock @param {number[]} shift of the centre */
  projection(step, shift = [0, 0, 0]) {
    const yaw = this.#state.yaw + (this.#state.orbit * step) / this.#header.steps_per_second;
    const centre = /** @type {Vector} */ (this.#state.centre.map((part, axis) => part + shift[axis]));
    return new Projection(this.#header, { ...this.#state, yaw, centre }, this.#canvas.width, this.#canvas.height);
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
    const reset = () => this.#set(this.#header.camera);
    const does = this.#header.dimensions === 3 ? "Orbit" : "Pan";
    return [
      { does, gesture: "Drag", keys: hasArrows ? "Arrows" : "Shift and an arrow", actions: moves },
      { does: "Zoom", gesture: "Wheel or pinch", keys: "+ and −", actions: zooms },
      { does: "Reset the view", gesture: "Double click or double tap", keys: "0", actions: { 0: reset } },
    ];
  }

  /** @param {Partial<Viewpoint>} change */
  #set(change) {
    this.#state = { ...this.#state, ...change };
    this.#onMove();
  }

  /** In CSS pixels. @param {number} right @param {number} down */
  #drag(right, down) {
    const { yaw, pitch, centre } = this.#state;
    if (this.#header.dimensions === 3) {
      const tilted = Math.min(Math.max(pitch + down * DEGREES_PER_PIXEL, -89), 89);
      this.#set({ yaw: yaw - right * DEGREES_PER_PIXEL, pitch: tilted });
    } else {
      const units = this.#canvas.width / this.#canvas.clientWidth / this.projection(0).focal;
      this.#set({ centre: [centre[0] - right * units, centre[1] - down * units, 0] });
    }
  }

  /** @param {number} growth */
  #zoom(growth) {
    const { zoom } = this.#header.camera;
    this.#set({ zoom: Math.min(Math.max(this.#state.zoom * growth, zoom / 8), zoom * 64) });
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
