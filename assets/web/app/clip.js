// Records a part of the canvas as a video, in real time.

const FRAME_RATE = 30;
const BITS_PER_SECOND = 12e6;
/** In pixels. Encoders on phones go no further. */
const LONGEST_SIDE = 1920;
/** The first is what slides and messengers play, and the second what a browser without H.264 writes. */
const FORMATS = ["video/mp4;codecs=avc1", "video/webm"];

export class Clip {
  #context;
  #recorder;
  /** @type {Blob[]} */
  #parts = [];

  /** @param {number} width @param {number} height */
  constructor(width, height) {
    const scale = Math.min(LONGEST_SIDE / Math.max(width, height), 1);
    const even = (/** @type {number} */ side) => Math.max(2 * Math.floor((side * scale) / 2), 2);
    const canvas = Object.assign(document.createElement("canvas"), { width: even(width), height: even(height) });
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    const options = { mimeType: FORMATS.find(MediaRecorder.isTypeSupported), videoBitsPerSecond: BITS_PER_SECOND };
    this.#recorder = new MediaRecorder(canvas.captureStream(FRAME_RATE), options);
    this.#recorder.ondataavailable = ({ data }) => this.#parts.push(data);
    this.#recorder.start();
  }

  /**
   * A part of other proportions than the first loses its sides.
   * @param {HTMLCanvasElement} source @param {number} left @param {number} width @param {number} height
   */
  add(source, left, width, height) {
    const own = this.#context.canvas;
    const scale = Math.min(width / own.width, height / own.height);
    const [across, down] = [own.width * scale, own.height * scale];
    const [x, y] = [left + (width - across) / 2, (height - down) / 2];
    this.#context.drawImage(source, x, y, across, down, 0, 0, own.width, own.height);
  }

  async finish() {
    const extension = this.#recorder.mimeType.includes("mp4") ? "mp4" : "webm";
    if (this.#recorder.state !== "inactive") {
      await new Promise((resolve) => ((this.#recorder.onstop = resolve), this.#recorder.stop()));
    }
    const video = new Blob(this.#parts, { type: `video/${extension}` });
    if (video.size === 0) throw new Error("it has no frames yet");
    return { video, extension };
  }
}
