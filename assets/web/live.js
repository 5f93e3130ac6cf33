// The live page: shows the frames of the compact stream.

import { Camera } from "murmur/camera.js";
import { Connection } from "murmur/connection.js";
import { offerControls } from "murmur/controls.js";
import { Graph } from "murmur/graph.js";
import { Legend } from "murmur/legend.js";
import { shownCount, wordsPerBoid } from "murmur/packed.js";
import { element, grouped, introduce, setText } from "murmur/page.js";
import { Rates } from "murmur/rates.js";
import { changed } from "murmur/scene.js";
import { View } from "murmur/view.js";

/** @import { Status } from "murmur/connection.js" */
/** @import { PackedFrame, Header } from "murmur/packed.js" */

const canvas = element("flock", HTMLCanvasElement);
const graph = new Graph(element("graph", SVGSVGElement));

/** @param {boolean} isFolded */
function foldGraph(isFolded) {
  element("events", HTMLElement).classList.toggle("folded", isFolded);
  Object.assign(element("fold", HTMLElement), { ariaExpanded: String(!isFolded), onclick: () => foldGraph(!isFolded) });
}
// On a phone the flock needs the room.
foldGraph(matchMedia("(max-width: 600px), (max-height: 450px)").matches);

/** What one scenario shows. */
class Watch {
  #header;
  #view;
  #legend;
  #rates = new Rates();
  /** @type {PackedFrame | undefined} */
  #packed;
  /** That of the latest frame, until it is shown. @type {Status | undefined} */
  #status;
  #framesShown = 0;
  #isDrawDue = false;

  /** @param {Header} header */
  constructor(header) {
    const camera = new Camera(header, canvas, () => this.drawSoon());
    this.#header = header;
    this.#view = new View(canvas, camera);
    this.#legend = new Legend(header);
    introduce(header);
    offerControls([...camera.controls({ hasArrows: true }), ...Graph.CONTROLS]);
    graph.clear();
  }

  /** @param {Status} status @param {Uint16Array} words */
  receive(status, words) {
    const split = shownCount(this.#header) * wordsPerBoid(this.#header);
    const scene = changed(this.#header, status.scene);
    this.#packed = { step: status.step, boids: words.subarray(0, split), worms: words.subarray(split), scene };
    this.#status = status;
    // A hidden page never draws, so it stops asking.
    if (!this.#isDrawDue) connection.ask();
    this.drawSoon();
  }

  /** Takes down the rates, which are no longer true. */
  halt() {
    this.#status = undefined;
    this.#rates = new Rates();
    graph.halt();
    setText("pace", "");
  }

  drawSoon() {
    if (!this.#isDrawDue) requestAnimationFrame(() => this.#draw());
    this.#isDrawDue = true;
  }

  #draw() {
    this.#isDrawDue = false;
    connection.ask();
    if (!this.#packed || this !== watch) return;
    this.#legend.note(this.#packed);
    this.#view.draw(this.#packed);
    setText("step", grouped(this.#packed.step));
    if (this.#status) this.#showRates(this.#status);
    this.#status = undefined;
  }

  /** @param {Status} status */
  #showRates({ step, seconds, worms, flows }) {
    graph.update(flows, seconds);
    this.#rates.add(seconds, new Map([["steps", step], ["frames", ++this.#framesShown]]));
    const paces = ["steps", "frames"].map((name) => `${grouped(this.#rates.of(name))} ${name}/s`);
    setText("pace", [...(this.#header.has_worms ? [`${grouped(worms)} worms out`] : []), ...paces].join(" · "));
  }
}

/** @type {Watch | undefined} */
let watch;
let headerJson = "";

const connection = new Connection({
  onHeader(json) {
    // After a mere break the camera and the pinned nodes stay.
    if (json !== headerJson) watch = new Watch(JSON.parse(json));
    headerJson = json;
  },
  onFrame: (status, words) => watch?.receive(status, words),
  onState(state, reason) {
    setText("connection", state);
    element("connection", HTMLElement).className = state;
    setText("notice", reason);
    if (state !== "live") watch?.halt();
  },
});
new ResizeObserver(() => watch?.drawSoon()).observe(canvas);
