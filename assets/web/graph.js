// Processes and the events between them, laid out by d3-force. It knows no names: it grows from the flows that arrive.

import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import { Rates } from "murmur/rates.js";

/** @typedef {{source: string, event: string, targets: string[], count: number}} Flow */
/** @typedef {{x: number, y: number, fx?: number | null, fy?: number | null, shape: SVGElement, margin: number}} Node */
/** @typedef {{source: Node, target: Node, shape: SVGElement, count: number, flowedAt: number}} Link */

const RADIUS = 17;
/** How far a link bows aside when another comes back the same way. */
const BOW = 0.36;
const UNTANGLING_TRIES = 12;
const GLOW_SECONDS = 0.5;
const rateText = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 2 }).format;

export class Graph {
  #svg;
  /** @type {Map<string, Node>} */
  #nodes = new Map();
  /** @type {Map<string, Link>} */
  #links = new Map();
  #rates = new Rates();
  #springs = forceLink(/** @type {Link[]} */ ([])).strength(0.6);
  #layout = forceSimulation(/** @type {Node[]} */ ([]));

  /** @param {SVGSVGElement} svg */
  constructor(svg) {
    this.#svg = svg;
    this.#layout
      .force("springs", this.#springs)
      .force("repulsion", forceManyBody().strength(-1400))
      .force("room", forceCollide(3.2 * RADIUS))
      .force("walls", () => this.#keepInside())
      .on("tick", () => this.#place());
    new ResizeObserver(() => this.#fit()).observe(svg);
  }

  /** Forgets a run, to be ready for another. */
  clear() {
    for (const { shape } of [...this.#nodes.values(), ...this.#links.values()]) shape.remove();
    this.#nodes.clear();
    this.#links.clear();
    this.#rates = new Rates();
  }

  /** @param {Flow[]} flows @param {number} seconds */
  update(flows, seconds) {
    const known = this.#links.size;
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const { source, event, targets, count } of flows) {
      const square = this.#node(event, "event");
      const keys = [
        this.#link(`${source}>${event}`, this.#node(source, "process"), square),
        ...targets.map((target) => this.#link(`${event}>${target}`, square, this.#node(target, "process"))),
      ];
      for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + count);
    }
    if (this.#links.size > known) {
      this.#layout.nodes([...this.#nodes.values()]);
      this.#springs.links([...this.#links.values()]);
      this.#untangle();
    }
    this.#rates.add(seconds, counts);
    this.#light(counts, seconds);
  }

  /** Forces alone can't undo a tangle, so this settles from other starts too, and takes one that is clearly neater. */
  #untangle() {
    const [nodes, links, random] = [this.#layout.nodes(), [...this.#links.values()], this.#layout.randomSource()];
    const { width, height } = this.#svg.viewBox.baseVal;
    let best = { clutter: Infinity, places: nodes.map(({ x, y }) => ({ x, y })) };
    for (let tries = 0; tries < UNTANGLING_TRIES; tries++) {
      this.#layout.alpha(1).tick(150);
      const clutter = clutterOf(nodes, links);
      if (clutter < 0.95 * best.clutter) best = { clutter, places: nodes.map(({ x, y }) => ({ x, y })) };
      for (const node of nodes) Object.assign(node, { x: (random() - 0.5) * width, y: (random() - 0.5) * height });
    }
    nodes.forEach((node, index) => Object.assign(node, best.places[index]));
    this.#layout.restart();
  }

  /** @param {Map<string, number>} counts @param {number} seconds */
  #light(counts, seconds) {
    const busy = new Set();
    for (const [key, link] of this.#links) {
      const [count, rate] = [counts.get(key) ?? 0, this.#rates.of(key)];
      if (count > link.count) Object.assign(link, { count, flowedAt: seconds });
      const glow = Math.max(1 - (seconds - link.flowedAt) / GLOW_SECONDS, 0);
      const isBusy = rate > 0 || glow > 0;
      link.shape.style.setProperty("--glow", glow.toFixed(1));
      link.shape.classList.toggle("idle", !isBusy);
      const [label, text] = [link.shape.children[1], rate > 0 ? `${rateText(rate)}/s` : ""];
      if (label.textContent !== text) label.textContent = text;
      if (isBusy) busy.add(link.source).add(link.target);
    }
    for (const node of this.#nodes.values()) node.shape.classList.toggle("idle", !busy.has(node));
  }

  /** @param {string} name @param {"process" | "event"} kind */
  #node(name, kind) {
    const known = this.#nodes.get(`${kind} ${name}`);
    if (known) return known;
    const half = 0.75 * RADIUS;
    const shape = svgElement("g", { class: `node ${kind}` });
    const label = svgElement("text", { y: RADIUS + 15 });
    label.textContent = name;
    const square = { x: -half, y: -half, width: 2 * half, height: 2 * half, rx: 3 };
    shape.append(kind === "process" ? svgElement("circle", { r: RADIUS }) : svgElement("rect", square), label);
    this.#svg.append(shape);
    // d3 finds a first place for a node that has none.
    const node = { x: NaN, y: NaN, shape, margin: Math.max(label.getComputedTextLength() / 2, RADIUS) + 8 };
    this.#nodes.set(`${kind} ${name}`, node);
    this.#makeDraggable(node);
    return node;
  }

  /** @param {string} key @param {Node} source @param {Node} target */
  #link(key, source, target) {
    if (!this.#links.has(key)) {
      const shape = svgElement("g", { class: "link" });
      shape.append(svgElement("path", { "marker-end": "url(#arrow)" }), svgElement("text", {}));
      this.#svg.prepend(shape);
      this.#links.set(key, { source, target, shape, count: 0, flowedAt: 0 });
    }
    return key;
  }

  /** A dragged node stays where it is put, until a double click frees it. @param {Node} node */
  #makeDraggable(node) {
    const { shape } = node;
    /** @param {number | null} fx @param {number | null} fy */
    const pin = (fx, fy) => {
      Object.assign(node, { fx, fy });
      this.#layout.alpha(Math.max(this.#layout.alpha(), 0.3)).restart();
    };
    shape.onpointerdown = (event) => shape.setPointerCapture(event.pointerId);
    shape.onpointermove = (event) => {
      if (!shape.hasPointerCapture(event.pointerId)) return;
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.#svg.getScreenCTM()?.inverse());
      pin(x, y);
    };
    shape.ondblclick = () => pin(null, null);
  }

  /** The origin is in the middle, and the pull towards it is weaker along the longer side. */
  #fit() {
    const { width, height } = this.#svg.getBoundingClientRect();
    if (width === 0 || height === 0) return;
    this.#svg.setAttribute("viewBox", `${-width / 2} ${-height / 2} ${width} ${height}`);
    this.#springs.distance(Math.sqrt(width * height) / 4.2);
    this.#layout.force("x", forceX().strength((150 / width) ** 2)).force("y", forceY().strength((150 / height) ** 2));
    this.#layout.alpha(1).restart();
  }

  #keepInside() {
    const { width, height } = this.#svg.viewBox.baseVal;
    const within = (/** @type {number} */ at, /** @type {number} */ reach) => Math.min(Math.max(at, -reach), reach);
    for (const node of this.#nodes.values()) {
      node.x = within(node.x, width / 2 - node.margin);
      node.y = within(node.y, height / 2 - 2.4 * RADIUS);
    }
  }

  #place() {
    this.#keepInside();
    for (const { shape, x, y } of this.#nodes.values()) shape.setAttribute("transform", `translate(${x} ${y})`);
    const links = [...this.#links.values()];
    for (const { source, target, shape } of links) {
      const bow = links.some((other) => other.source === target && other.target === source) ? BOW : 0;
      const bend = {
        x: (source.x + target.x) / 2 + bow * (target.y - source.y),
        y: (source.y + target.y) / 2 - bow * (target.x - source.x),
      };
      const [from, to] = [source, target].map(({ x, y }) => {
        const share = (RADIUS + 4) / (Math.hypot(bend.x - x, bend.y - y) || 1);
        return { x: x + (bend.x - x) * share, y: y + (bend.y - y) * share };
      });
      const [path, label] = shape.children;
      path.setAttribute("d", `M${from.x} ${from.y}Q${bend.x} ${bend.y} ${to.x} ${to.y}`);
      label.setAttribute("transform", `translate(${(from.x + to.x) / 4 + bend.x / 2} ${(from.y + to.y) / 4 + bend.y / 2})`);
    }
  }
}

/** Grows as nodes and points along the links come near each other. @param {Node[]} nodes @param {Link[]} links */
function clutterOf(nodes, links) {
  const alongLinks = links.flatMap(({ source, target }) =>
    [0.3, 0.5, 0.7].map((share) => ({ x: source.x + (target.x - source.x) * share, y: source.y + (target.y - source.y) * share })),
  );
  const points = [...nodes, ...alongLinks];
  const nearness = points.flatMap((one, index) =>
    points.slice(0, index).map((other) => 1 / (RADIUS ** 2 + (one.x - other.x) ** 2 + (one.y - other.y) ** 2)),
  );
  return nearness.reduce((sum, part) => sum + part, 0);
}

/** @template {keyof SVGElementTagNameMap} Tag @param {Tag} tag @param {Record<string, string | number>} attributes */
function svgElement(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}
