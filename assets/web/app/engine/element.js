// `<murmur-flock>`, which shows its own children until it has a flock to show, and whenever it can't have one.

import { CONTROLS, Simulation } from "./simulation.js";
import { rowsFor } from "./sliders.js";

const STYLE = `
  :host { display: block; position: relative; aspect-ratio: 16 / 9; min-height: 0; pointer-events: none; }
  :host([hidden]) { display: none; }
  slot { pointer-events: auto; }
  canvas, ::slotted(:is(img, video)) { position: absolute; inset: 0; width: 100%; height: 100%; object-fit: cover; }
  canvas { border-radius: inherit; transition: opacity 0.6s; }
  .shown { visibility: hidden; }
  div {
    position: absolute; inset: auto auto 0.75em 0.75em; display: grid; grid-template-columns: auto auto; gap: 0.3em 0.8em;
    align-items: center; padding: 0.6em 0.8em; border-radius: 0.5em; background: #0a1018c0; color: #fff;
    font: 14px system-ui, sans-serif; color-scheme: dark; accent-color: #8cc4ff; pointer-events: auto;
  }
  div:empty { display: none; }
  label { display: contents; }
  @media (prefers-reduced-motion: reduce) { canvas { transition: none; } }
`;
/** A change to one of these starts the flock anew. */
const OF_START = ["preset", "link", "src", "count", "seed", "set", "transparent"];
/** In milliseconds. A flock that fails this soon after its last restart would fail again. */
const PROBATION = 60_000;

const stillness = globalThis.matchMedia?.("(prefers-reduced-motion: reduce)");

export class FlockElement extends (globalThis.HTMLElement ?? Object) {
  static observedAttributes = [...OF_START, "controls", "paused", "pointer"];

  #slot = document.createElement("slot");
  #panel = Object.assign(document.createElement("div"), { part: "controls" });
  /** @type {{ flock: Simulation, canvas: HTMLCanvasElement } | undefined} */
  #running;
  /** @type {Promise<Simulation | undefined>} */
  #latest = Promise.resolve(undefined);
  #isStale = true;
  #restartedAt = -Infinity;
  /** @type {AbortController | undefined} */
  #listening;
  #starting = new AbortController();

  constructor() {
    super();
    const [root, sheet] = [this.attachShadow({ mode: "open" }), new CSSStyleSheet()];
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    root.append(this.#slot, this.#panel);
  }

  get simulation() {
    return this.#latest;
  }

  connectedCallback() {
    this.#listening = new AbortController();
    const options = { signal: this.#listening.signal, passive: true, capture: true };
    for (const type of ["pointermove", "pointerdown", "pointerout"]) {
      addEventListener(type, (event) => this.#follow(/** @type {PointerEvent} */ (event)), options);
    }
    stillness.addEventListener("change", () => this.#playOrPause(), options);
    this.#update();
  }

  disconnectedCallback() {
    this.#listening?.abort();
    this.#update();
  }

  /** @type {(name: string, old: string | null, value: string | null) => void} */
  attributeChangedCallback(name, old, value) {
    if (old === value) return;
    if (name === "paused") return this.#playOrPause();
    if (name === "pointer") return this.#running?.flock.point(null);
    if (name === "controls") return this.#showControls();
    this.#isStale = true;
    this.#update();
  }

  get #isPaused() {
    return this.hasAttribute("paused") || stillness.matches;
  }

  /** It acts a moment later, so an element that is only moved keeps its flock, and several changes make one start. */
  #update() {
    if (this.#isStale || !this.isConnected) this.#starting.abort();
    this.#latest = this.#latest.then(async () => {
      if (document.readyState === "loading") await new Promise((done) => addEventListener("DOMContentLoaded", done));
      if (this.isConnected && !this.#isStale) return this.#running?.flock;
      const earlier = this.#takeDown();
      this.#isStale = !this.isConnected;
      // The new flock takes over the device and its shaders before the old one lets go of them.
      const { signal } = (this.#starting = new AbortController());
      const giveUp = (/** @type {Error} */ error) => (signal.aborted ? void (this.#isStale = true) : this.#report(error));
      const flock = this.isConnected ? await this.#start(signal).catch(giveUp) : undefined;
      await earlier?.destroy();
      return flock;
    });
  }

  /** Shows the children again, and gives the flock that there was. */
  #takeDown() {
    const earlier = this.#running;
    this.#running = undefined;
    earlier?.canvas.remove();
    this.#slot.classList.remove("shown");
    this.#panel.replaceChildren();
    return earlier?.flock;
  }

  #source() {
    const [src, link, preset] = ["src", "link", "preset"].map((name) => this.getAttribute(name)?.trim());
    if (src) return new URL(src, this.baseURI);
    // Neither may pass for an address or for TOML, whose files would be fetched.
    if (link && !/^\S*#flock=\S*$/.test(link)) throw new Error(`link: expected one with #flock=, found ${link}`);
    if (preset && /[\s=.]/.test(preset)) throw new Error(`preset: expected a name, found ${preset}`);
    return link ?? preset ?? this.querySelector('script[type="text/toml"]')?.textContent;
  }

  /** @param {AbortSignal} signal */
  async #start(signal) {
    const [canvas, attribute] = [document.createElement("canvas"), this.getAttribute.bind(this)];
    const description = this.querySelector("img")?.alt;
    if (description) Object.assign(canvas, { role: "img", ariaLabel: description });
    const flock = await Simulation.create(this.#source(), {
      count: attribute("count") ?? undefined,
      seed: attribute("seed") ?? undefined,
      set: changesIn(attribute("set")),
      transparent: this.hasAttribute("transparent"),
      signal,
      canvas,
      onError: (error) => this.#recover(error),
    });
    this.#running = { flock, canvas };
    this.#panel.before(canvas);
    this.#playOrPause();
    flock.shown.then((isShown) => {
      if (!isShown) return;
      this.#slot.classList.add("shown");
      this.#showControls();
      this.dispatchEvent(new Event("load"));
    });
    return flock;
  }

  /** @param {Error} error */
  #recover(error) {
    if (performance.now() - this.#restartedAt > PROBATION) {
      [this.#restartedAt, this.#isStale] = [performance.now(), true];
      return this.#update();
    }
    this.#report(error);
    this.#latest = this.#latest.then(async () => void (await this.#takeDown()?.destroy()));
  }

  /** @param {Error} error @returns {undefined} */
  #report(error) {
    if (error.name === "NotSupportedError") return;
    console.error(`<murmur-flock>: ${error.message}`);
    this.dispatchEvent(new ErrorEvent("error", { error, message: error.message }));
  }

  #playOrPause() {
    // A script may have destroyed it.
    this.#running?.flock[this.#isPaused ? "pause" : "play"]().catch(() => {});
  }

  #showControls() {
    const [flock, wanted] = [this.#running?.flock, this.getAttribute("controls")];
    if (!flock || wanted === null || !this.#slot.classList.contains("shown")) return this.#panel.replaceChildren();
    const report = (/** @type {Error} */ error) => this.#report(error) ?? [];
    const apply = (/** @type {Record<string, unknown>} */ changes) => flock.set(changes).then(flock[CONTROLS]).catch(report);
    flock[CONTROLS]()
      .then((all) => this.#panel.replaceChildren(...rowsFor(all, wanted, apply)))
      .catch(report);
  }

  /** @param {PointerEvent} event */
  #follow(event) {
    const mode = this.getAttribute("pointer");
    if (mode === null) return;
    // A finger that lifts goes out too.
    const isGone = event.type === "pointerout" && !event.relatedTarget;
    this.#running?.flock.point(isGone ? null : event, { attracts: mode === "attract" });
  }
}

/** @param {string | null} written */
function changesIn(written) {
  try {
    return JSON.parse(written ?? "{}");
  } catch (cause) {
    throw new SyntaxError(`set: expected JSON, such as {"look.trails": 20}, and found ${written}`, { cause });
  }
}
