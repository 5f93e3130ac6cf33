// Runs the frames of a flock on a canvas: at the canvas's size, only while that is in sight, and only while they differ.

/** A phone's third pixel would more than double the work, for little that shows. */
const MOST_PIXELS_PER_POINT = 2;

/**
 * @typedef {object} Show
 * @property {(width: number, height: number, pixelsPerPoint: number) => void} resize
 * @property {(seconds: number) => boolean} frame returns whether it wants another
 * @property {(error: Error) => void} fail
 */

/** @type {WeakMap<HTMLCanvasElement, Screen>} */
const owners = new WeakMap();

export class Screen {
  #canvas;
  #show;
  #observers;
  /** What the canvas was like, to be put back. */
  #before;
  /** In CSS pixels. */
  #size = { width: 0, height: 0 };
  #isInSight = false;
  #request = 0;
  /** @type {number | undefined} */
  #lastTime;
  /** @type {(isShown: boolean) => void} */
  #settle = () => {};
  /** @type {Promise<boolean>} */
  shown = new Promise((resolve) => (this.#settle = resolve));
  isShown = false;

  /**
   * It takes the canvas over from any other flock, and keeps it unseen until `reveal`.
   * @param {HTMLCanvasElement} canvas @param {Show} show
   */
  constructor(canvas, show) {
    owners.get(canvas)?.close();
    owners.set(canvas, this);
    this.#canvas = canvas;
    this.#show = show;
    const { width, height, style } = canvas;
    const { opacity, contain, containIntrinsicSize, aspectRatio } = style;
    this.#before = { size: { width, height }, style: { opacity, contain, containIntrinsicSize, aspectRatio } };
    // The number of its pixels must never feed back into the layout.
    Object.assign(style, { opacity: "0", contain: "size", containIntrinsicSize: `${width}px ${height}px` });
    if (getComputedStyle(canvas).aspectRatio.startsWith("auto")) style.aspectRatio = `${width} / ${height}`;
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

  get isOpen() {
    return owners.get(this.#canvas) === this;
  }

  reveal() {
    [this.isShown, this.#canvas.style.opacity] = [true, this.#before.style.opacity];
    this.#settle(true);
  }

  /**
   * As shares of the canvas's width and height, unless that is outside it.
   * @param {{ clientX: number, clientY: number }} pointer
   */
  placeOf({ clientX, clientY }) {
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    const [x, y] = [(clientX - left) / width, (clientY - top) / height];
    return x >= 0 && x <= 1 && y >= 0 && y <= 1 ? { x, y } : undefined;
  }

  requestFrame() {
    if (this.isOpen) this.#request ||= requestAnimationFrame((time) => this.#run(time));
  }

  close() {
    if (!this.isOpen) return;
    owners.delete(this.#canvas);
    cancelAnimationFrame(this.#request);
    for (const observer of this.#observers) observer.disconnect();
    this.#canvas.getContext("webgpu")?.unconfigure();
    Object.assign(this.#canvas, this.#before.size);
    Object.assign(this.#canvas.style, this.#before.style);
    this.#settle(false);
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
