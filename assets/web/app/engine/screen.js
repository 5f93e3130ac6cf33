// Runs the frames of a flock on a canvas: at the canvas's size, only while that is in sight, and only while they differ.

/** A phone's third pixel would more than double the work, for little that shows. */
const MOST_PIXELS_PER_POINT = 2;

/**
 * @typedef {object} Show
 * @property {(width: number, height: number, pixelsPerPoint: number) => void} resize
 * @property {(seconds: number) => boolean} frame returns whether it wants another
 * @property {(error: Error) => void} fail
 */

export class Screen {
  #show;
  #observers;
  /** In CSS pixels. */
  #size = { width: 0, height: 0 };
  #isInSight = false;
  #isClosed = false;
  #request = 0;
  /** @type {number | undefined} */
  #lastTime;

  /** @param {HTMLCanvasElement} canvas @param {Show} show */
  constructor(canvas, show) {
    this.#show = show;
    // The number of its pixels must never feed back into the layout.
    Object.assign(canvas.style, { contain: "size", containIntrinsicSize: `${canvas.width}px ${canvas.height}px` });
    this.#observers = [
      new ResizeObserver((entries) => {
        this.#size = entries[entries.length - 1].contentRect;
        this.requestFrame();
      }),
      new IntersectionObserver((entries) => {
        this.#isInSight = entries[entries.length - 1].isIntersecting;
        this.requestFrame();
      }),
    ];
    for (const observer of this.#observers) observer.observe(canvas);
  }

  requestFrame() {
    if (!this.#isClosed) this.#request ||= requestAnimationFrame((time) => this.#run(time));
  }

  close() {
    this.#isClosed = true;
    cancelAnimationFrame(this.#request);
    for (const observer of this.#observers) observer.disconnect();
  }

  /** @param {number} time in milliseconds */
  #run(time) {
    const seconds = (time - (this.#lastTime ?? time)) / 1000;
    [this.#request, this.#lastTime] = [0, undefined];
    const { width, height } = this.#size;
    if (!this.#isInSight || width === 0 || height === 0) return;
    const scale = Math.min(devicePixelRatio, MOST_PIXELS_PER_POINT);
    try {
      this.#show.resize(Math.ceil(width * scale), Math.ceil(height * scale), scale);
      if (!this.#show.frame(seconds)) return;
      this.#lastTime = time;
      this.requestFrame();
    } catch (error) {
      this.close();
      this.#show.fail(/** @type {Error} */ (error));
    }
  }
}
