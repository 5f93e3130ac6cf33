// Draws processes and the events between them. It knows no names: it grows from the flows that arrive.

import { followGestures } from "murmur/gestures.js";
import { Layout } from "murmur/layout.js";
import { Rates } from "murmur/rates.js";
import { moved, nearestRoom } from "murmur/spacing.js";

/** @import { Box, Point } from "murmur/spacing.js" */
/** @typedef {{source: string, event: string, targets: string[], count: number}} Flow */
/** @typedef {import("murmur/layout.js").Body & {shape: SVGGElement}} Node */
/**
 * @typedef {{source: Node, target: Node, shape: SVGElement, label: SVGElement, count: number, flowedAt: number}} Link
 */

const RADIUS = 15;
/** How far a link bows aside when another comes back the same way. */
const BOW = 0.36;
/** How far each arrow key moves a node. @type {Record<string, number[]>} */
const NUDGES = { ArrowLeft: [-16, 0], ArrowRight: [16, 0], ArrowUp: [0, -16], ArrowDown: [0, 16] };
const GLOW_SECONDS = 0.5;
/** A panel with fewer pixels than this shows the graph smaller. */
const LEAST_AREA = 140_000;
/** A longer name takes two lines. */
const LINE_LETTERS = 12;
/** The room for a rate, the places along its link that it tries, and how far from there it may be. */
const RATE_BOX = { left: -20, top: -8, right: 20, bottom: 8 };
const RATE_SHARES = [0.5, 0.4, 0.6, 0.3, 0.7];
const RATE_REACH = 30;
const rateText = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 2 }).format;

export class Graph {
  static CONTROLS = [
    { does: "Pin a node", gesture: "Drag it", keys: "Tab to it, then the arrows" },
    { does: "Free a node", gesture: "Double click or double tap it", keys: "Enter" },
  ];

  #svg;
  /** @type {Map<string, Node>} */
  #nodes = new Map();
  /** @type {Map<string, Link>} */
  #links = new Map();
  #rates = new Rates();
  #layout = new Layout(() => this.#place());

  /** @param {SVGSVGElement} svg */
  constructor(svg) {
    this.#svg = svg;
    new ResizeObserver(() => this.#fit()).observe(svg);
    this.#fit();
  }

  /** Forgets a run, to be ready for another. */
  clear() {
    for (const part of this.#svg.querySelectorAll(".node, .link, .rate")) part.remove();
    this.#nodes.clear();
    this.#links.clear();
    this.#rates = new Rates();
  }

  /** Shows that nothing is known to flow. */
  halt() {
    this.#rates = new Rates();
    for (const link of this.#links.values()) Object.assign(link, { count: 0, flowedAt: -Infinity });
    this.#light(new Map(), 0);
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
      this.#layout.arrange([...this.#nodes.values()], [...this.#links.values()]);
      this.#place();
    }
    this.#rates.add(seconds, counts);
    this.#light(counts, seconds);
  }

  /** @param {Map<string, number>} counts @param {number} seconds */
  #light(counts, seconds) {
    const busy = new Set();
    let hasNewLabel = false;
    for (const [key, link] of this.#links) {
      const [count, rate] = [counts.get(key) ?? 0, this.#rates.of(key)];
      // A link's first count may be from long ago.
      if (link.count > 0 && count > link.count) link.flowedAt = seconds;
      link.count = count;
      const glow = Math.max(1 - (seconds - link.flowedAt) / GLOW_SECONDS, 0);
      const isBusy = rate > 0 || glow > 0;
      link.shape.style.setProperty("--glow", glow.toFixed(1));
      link.shape.classList.toggle("idle", !isBusy);
      const text = rate > 0 ? `${rateText(rate)}/s` : "";
      hasNewLabel ||= text !== "" && link.label.textContent === "";
      if (link.label.textContent !== text) link.label.textContent = text;
      if (isBusy) busy.add(link.source).add(link.target);
    }
    for (const node of this.#nodes.values()) node.shape.classList.toggle("idle", !busy.has(node));
    if (hasNewLabel) this.#place();
  }

  /** @param {string} name @param {"process" | "event"} kind */
  #node(name, kind) {
    const known = this.#nodes.get(`${kind} ${name}`);
    if (known) return known;
    const half = 0.8 * RADIUS;
    const shape = svgElement("g", { class: `node ${kind}`, tabindex: 0, role: "button", "aria-label": `${name}, ${kind}` });
    const label = svgElement("text", { y: RADIUS });
    for (const line of linesOf(name)) label.appendChild(svgElement("tspan", { x: 0, dy: 13 })).textContent = line;
    const square = { x: -half, y: -half, width: 2 * half, height: 2 * half, rx: 3 };
    shape.append(kind === "process" ? svgElement("circle", { r: RADIUS }) : svgElement("rect", square), label);
    this.#svg.append(shape);
    // d3 finds a first place for a node that has none.
    const node = { x: NaN, y: NaN, shape, box: boxOf(shape) };
    this.#nodes.set(`${kind} ${name}`, node);
    const inGraph = (/** @type {Point} */ at) =>
      new DOMPoint(at.x, at.y).matrixTransform(this.#svg.getScreenCTM()?.inverse());
    /** @param {Point} [place] */
    const pin = (place) => {
      this.#layout.pin(node, place);
      shape.ariaPressed = String(shape.classList.toggle("pinned", place !== undefined));
    };
    pin();
    followGestures(shape, { drag: (_, to) => pin(inGraph(to)), doubleTap: () => pin() });
    shape.onkeydown = (event) => {
      const nudge = NUDGES[event.key];
      if (event.altKey || event.ctrlKey || event.metaKey || !(nudge || ["Enter", " "].includes(event.key))) return;
      // The page would move the camera.
      event.stopPropagation();
      event.preventDefault();
      if (nudge) pin({ x: node.x + nudge[0], y: node.y + nudge[1] });
      else pin(shape.classList.contains("pinned") ? undefined : { x: node.x, y: node.y });
    };
    return node;
  }

  /** @param {string} key @param {Node} source @param {Node} target */
  #link(key, source, target) {
    if (!this.#links.has(key)) {
      const shape = svgElement("path", { class: "link", "marker-end": "url(#arrow)" });
      const label = svgElement("text", { class: "rate" });
      this.#svg.prepend(shape);
      this.#svg.append(label);
      this.#links.set(key, { source, target, shape, label, count: 0, flowedAt: -Infinity });
    }
    return key;
  }

  #fit() {
    const panel = this.#svg.getBoundingClientRect();
    if (panel.width === 0 || panel.height === 0) return;
    const scale = Math.min(Math.sqrt((panel.width * panel.height) / LEAST_AREA), 1);
    const [width, height] = [panel.width / scale, panel.height / scale];
    this.#svg.setAttribute("viewBox", `${-width / 2} ${-height / 2} ${width} ${height}`);
    // Nothing has a size while the graph is folded away.
    for (const node of this.#nodes.values()) node.box = boxOf(node.shape);
    this.#layout.resize(width, height);
  }

  #place() {
    const [nodes, links] = [[...this.#nodes.values()], [...this.#links.values()]];
    for (const { shape, x, y } of nodes) shape.setAttribute("transform", `translate(${x} ${y})`);
    const taken = nodes.map((node) => moved(node.box, node));
    for (const { source, target, shape, label } of links) {
      const bow = links.some((other) => other.source === target && other.target === source) ? BOW : 0;
      const curve = curveBetween(source, target, bow);
      const [from, bend, to] = curve.map(({ x, y }) => `${x} ${y}`);
      shape.setAttribute("d", `M${from}Q${bend} ${to}`);
      if (label.textContent === "") continue;
      const place = this.#roomForRate(curve, taken);
      // No number is better than one that can't be read, or that seems to be another link's.
      label.style.display = place ? "" : "none";
      if (!place) continue;
      label.setAttribute("transform", `translate(${place.x} ${place.y})`);
      taken.push(moved(RATE_BOX, place));
    }
  }

  /** @param {Point[]} curve @param {Box[]} taken */
  #roomForRate([from, bend, to], taken) {
    let [best, least] = [/** @type {Point | undefined} */ (undefined), RATE_REACH];
    for (const share of RATE_SHARES) {
      const wanted = partWay(partWay(from, bend, share), partWay(bend, to, share), share);
      const place = nearestRoom(RATE_BOX, wanted, taken, this.#layout.walls);
      const miss = place ? Math.hypot(place.x - wanted.x, place.y - wanted.y) : Infinity;
      if (miss < least) [best, least] = [place, miss];
    }
    return best;
  }
}

/** @param {Point} from @param {Point} to @param {number} share */
const partWay = (from, to, share) => ({ x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share });

/** The room that a node and its name need. @param {SVGGElement} shape @returns {Box} */
function boxOf(shape) {
  const { x, y, width, height } = shape.getBBox();
  return { left: x - 5, top: y - 5, right: x + width + 5, bottom: y + height + 3 };
}

/** A link's start, control point and end. @param {Node} source @param {Node} target @param {number} bow */
function curveBetween(source, target, bow) {
  const { x, y } = partWay(source, target, 0.5);
  const bend = { x: x + bow * (target.y - source.y), y: y - bow * (target.x - source.x) };
  const [from, to] = [source, target].map((end) => {
    const [aside, down] = [Math.abs(bend.x - end.x), bend.y - end.y];
    // A straight link from below stops at the name, which would hide its arrow.
    const meetsName = bow === 0 && down > aside;
    const share = meetsName ? end.box.bottom / down : (RADIUS + 4) / (Math.hypot(aside, down) || 1);
    return partWay(end, bend, Math.min(share, 1));
  });
  return [from, bend, to];
}

/** A long name breaks at the capital nearest its middle. @param {string} name */
function linesOf(name) {
  const offMiddle = (/** @type {number} */ at) => Math.abs(at - name.length / 2);
  const capitals = [...name.matchAll(/\B[A-Z]/g)].map(({ index }) => index);
  const [cut] = capitals.sort((one, other) => offMiddle(one) - offMiddle(other));
  return name.length > LINE_LETTERS && cut ? [name.slice(0, cut), name.slice(cut)] : [name];
}

/** @template {keyof SVGElementTagNameMap} Tag @param {Tag} tag @param {Record<string, string | number>} attributes */
function svgElement(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}
