// What each colour in the picture means.

import { FED, TONE, channels, wordsPerBoid } from "murmur/packed.js";
import { element, grouped, tellOfSampling } from "murmur/page.js";
import { cornersOf } from "murmur/shapes.js";

/** @import { Field, Header, PackedFrame, Species } from "murmur/packed.js" */
/** @typedef {(string | HTMLElement)[]} Entry words and swatches */

/** Below this luminance a colour has less than 2.5 times the panel's, and gets a light rim. */
const DARK = 0.095;
const brief = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 }).format;

export class Legend {
  #header;
  #hasFed;
  #shown = "";

  /** @param {Header} header */
  constructor(header) {
    this.#header = header;
    this.#hasFed = header.has_worms;
    this.#show();
  }

  /** A catch or a starting state can make a boid fed too, so only the frames tell. @param {PackedFrame} packed */
  note({ boids, scene }) {
    const words = wordsPerBoid(scene);
    for (let at = TONE; at < boids.length && !this.#hasFed; at += words) this.#hasFed = boids[at] === FED;
    this.#header = scene;
    this.#show();
  }

  #show() {
    const { species, look, has_worms, obstacles, models } = this.#header;
    const fields = (this.#header.fields ?? []).filter(({ opacities }) => opacities[6] > 0);
    const shown = JSON.stringify([species, look, this.#hasFed, fields.map(({ range, colours }) => [range, colours])]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    tellOfSampling(this.#header);
    const entries = [
      ...species.map((each) => [
        figure(each, isShaded(each, look.colour_by) ? swatch(look.shades, "wheel") : swatch([each.colour])),
        `${each.name} ${grouped(each.count)}`,
      ]),
      ...(species.every((each) => each.stands_out) ? [] : shadeEntries(this.#header)),
      ...fields.map(fieldEntry),
      ...(this.#hasFed && look.colour_by !== "heading" ? [named(look.fed_colour, "fed")] : []),
      ...(has_worms ? [named(look.worm_colour, "worm")] : []),
      ...(obstacles.length > 0 || models.some(({ colours }) => !colours) ? [named(look.obstacle_colour, "obstacle")] : []),
    ];
    const items = entries.map((parts) => {
      const item = document.createElement("li");
      item.append(...parts);
      return item;
    });
    element("legend", HTMLElement).replaceChildren(...items);
  }
}

/** Whether it never has its own colour. @param {Species} species @param {string} mode */
const isShaded = ({ stands_out, shade_range }, mode) =>
  shade_range !== null || (!stands_out && ["heading", "effort"].includes(mode));

/** The shades are in the order of src/packed/tones.rs. @param {Header} header @returns {Entry[]} */
function shadeEntries({ species, look: { colour_by, attribute, shades } }) {
  /** @param {Record<string, number>} meanings */
  const some = (meanings) => Object.entries(meanings).map(([meaning, shade]) => named(shades[shade], meaning));
  if (colour_by === "heading") return [["heading", ...some({ right: 0, up: 3, left: 6, down: 9 }).flat()]];
  if (colour_by === "flock") return [[swatch(shades, "wheel"), "a hue for each flock"]];
  if (colour_by === "effort") return some({ "at ease": 0, force: 9, speed: 2, "force and speed": 11 });
  if (colour_by === "alarm") return some({ "predator in sight": 0, "predator close": 12 });

  const ranges = species.flatMap(({ shade_range }) => (shade_range ? [shade_range.map(brief)] : []));
  if (ranges.length === 0) return [];
  // Each species has a scale of its own.
  const [low, high] = new Set(ranges.map(String)).size === 1 ? ranges[0] : ["low", "high"];
  return [[`${attribute ?? colour_by}: ${low}`, swatch(shades, "ramp"), high]];
}

/** @param {Field} field @returns {Entry} */
function fieldEntry({ name, range, colours, opacities }) {
  const stops = colours.map((colour, stop) => colour + Math.round(255 * opacities[stop]).toString(16).padStart(2, "0"));
  return [`${name}: ${brief(range[0])}`, swatch(stops, "ramp"), brief(range[1])];
}

/**
 * Cuts a swatch to a species' outline, since two species may have much the same colour.
 * @param {Species} species @param {HTMLElement} fill
 */
function figure({ shape, stands_out }, fill) {
  const corners = cornersOf(shape).map((corner) => corner.map((share) => `${50 + 100 * share}%`).join(" "));
  fill.style.clipPath = `polygon(${corners})`;
  const made = document.createElement("span");
  made.className = `figure${fill.classList.contains("dark") ? " dark" : ""}${stands_out ? " large" : ""}`;
  fill.classList.remove("dark");
  made.append(fill);
  return made;
}

/** @param {string} colour @param {string} meaning @returns {Entry} */
const named = (colour, meaning) => [swatch([colour]), meaning];

/** @param {string[]} colours @param {"dot" | "wheel" | "ramp"} shape */
function swatch(colours, shape = "dot") {
  const made = document.createElement("i");
  made.className = colours.some((colour) => luminance(colour) < DARK) ? `${shape} dark` : shape;
  const fills = { dot: colours[0], wheel: `conic-gradient(${colours})`, ramp: `linear-gradient(90deg, ${colours})` };
  made.style.background = fills[shape];
  return made;
}

/** @param {string} colour */
function luminance(colour) {
  const [red, green, blue] = channels(colour.slice(0, 7)).map((level) => (level / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}
