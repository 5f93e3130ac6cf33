// The live page: a client of the compact stream.

import { Graph } from "murmur/graph.js";
import { element, grouped, introduce, setText } from "murmur/page.js";
import { Rates } from "murmur/rates.js";
import { shownCount, wordsPerBoid } from "murmur/packed.js";
import { View } from "murmur/view.js";

/** @import { Flow } from "murmur/graph.js" */
/** @import { PackedFrame, Header } from "murmur/packed.js" */
/** @typedef {{step: number, seconds: number, worms: number, flows: Flow[]}} Status */

const RETRY_MILLISECONDS = 1000;

const graph = new Graph(element("graph", SVGSVGElement));

/** What one connection shows. */
class Watch {
  #socket;
  #header;
  #view;
  #rates = new Rates();
  /** @type {{status: Status, packed: PackedFrame} | undefined} */
  #latest;
  #framesShown = 0;
  #isDrawDue = false;
  /** Whether to ask for a frame at the next draw. A hidden page never draws, so it stops asking. */
  #isHoldingBack = false;

  /** @param {WebSocket} socket @param {Header} header */
  constructor(socket, header) {
    this.#socket = socket;
    this.#header = header;
    this.#view = new View(element("flock", HTMLCanvasElement), header, () => this.#drawSoon());
    introduce(header);
    graph.clear();
  }

  /** @param {Status} status @param {Uint16Array} words */
  receive(status, words) {
    const split = shownCount(this.#header) * wordsPerBoid(this.#header);
    this.#latest = { status, packed: { step: status.step, boids: words.subarray(0, split), worms: words.subarray(split) } };
    if (this.#isDrawDue) this.#isHoldingBack = true;
    else this.#socket.send("next");
    this.#drawSoon();
  }

  #drawSoon() {
    if (!this.#isDrawDue) requestAnimationFrame(() => this.#draw());
    this.#isDrawDue = true;
  }

  #draw() {
    if (this.#isHoldingBack && this.#socket.readyState === WebSocket.OPEN) this.#socket.send("next");
    this.#isDrawDue = this.#isHoldingBack = false;
    if (!this.#latest) return;
    const { status, packed } = this.#latest;
    this.#view.draw(packed);
    if (this.#socket.readyState !== WebSocket.OPEN) return;

    graph.update(status.flows, status.seconds);
    this.#rates.add(status.seconds, new Map([["steps", status.step], ["frames", ++this.#framesShown]]));
    const [steps, frames] = ["steps", "frames"].map((name) => grouped(this.#rates.of(name)));
    setText("step", grouped(status.step));
    setText("pace", `${status.worms > 0 ? `${grouped(status.worms)} worms out · ` : ""}${steps} steps/s · ${frames} frames/s`);
  }
}

/** @param {"live" | "reconnecting"} state */
function showConnection(state) {
  setText("connection", state);
  element("connection", HTMLElement).className = state;
}

function connect() {
  const socket = new WebSocket(new URL("flock/v1", location.href.replace(/^http/, "ws")));
  socket.binaryType = "arraybuffer";
  /** @type {Watch | undefined} */
  let watch;
  /** @type {Status} */
  let status;
  socket.onmessage = ({ data }) => {
    if (!watch) {
      watch = new Watch(socket, JSON.parse(data));
      showConnection("live");
    } else if (typeof data === "string") {
      status = JSON.parse(data);
    } else {
      watch.receive(status, new Uint16Array(data));
    }
  };
  socket.onclose = () => {
    showConnection("reconnecting");
    setTimeout(connect, RETRY_MILLISECONDS);
  };
}

connect();
