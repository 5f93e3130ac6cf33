// `Simulation`. engine.d.ts says what each call does, and src/page is the other side.

import { checkNames, json, takingTurns, text, whole } from "./calls.js";
import { leaseDevice, loadCore, requireWebGpu } from "./device.js";
import { Screen } from "./screen.js";
import { Folder, openSource } from "./sources.js";

/** @typedef {import("../engine.js").Simulation} Api */
/** @typedef {import("../engine.js").Options} Options */
/** @typedef {import("../murmuration_engine.js").SimulationHandle} Handle */
/** @typedef {{ core: import("./device.js").Core, lease: import("./device.js").Lease, folder: Folder }} Parts */

const OF_START = ["count", "seed", "set", "init", "frame", "columns", "trustTracks", "files", "signal"];
const OF_PLAY = ["events", "canvas", "transparent", "paused", "onError"];

/** The key of a call that only `<murmur-flock>` makes. */
export const CONTROLS = Symbol("controls");

/** @type {(values: import("../engine.js").Numbers, width?: number) => Float32Array} */
function floats(values, width = 1) {
  if (typeof values === "number") return Float32Array.of(values);
  if (typeof values[0] !== "object") return Float32Array.from(/** @type {ArrayLike<number>} */ (values));
  const rows = Array.from(/** @type {ArrayLike<number>[]} */ (values), (row) => Array.from(row));
  const wrong = rows.find((row) => row.length !== width);
  if (wrong) throw new RangeError(`expected ${width} numbers for each boid, found ${wrong.length}`);
  return Float32Array.from(rows.flat());
}

/** @type {(numbers: ArrayLike<number>) => Float32Array} */
const vector = (numbers) => Float32Array.of(numbers[0], numbers[1], numbers[2] ?? 0);

/** @param {number} id */
function idOf(id) {
  // A mask of booleans would pass for ids.
  if (!Number.isSafeInteger(id) || id < 0) throw new RangeError(`ids: expected whole numbers from 0 up, found ${id}`);
  return BigInt(id);
}

export const presets = async () => (await loadCore()).presets();

/** @implements {Api} */
export class Simulation {
  #parts;
  /** @type {Handle | undefined} */
  #handleUntilDestroyed;
  #flock;
  #inTurn = takingTurns();
  #keepsEvents;
  /** @type {Screen | undefined} */
  #screen;
  /** While some call needs the flock to hold still, the seconds that have gone by. @type {number | undefined} */
  #heldFor;
  #isGathering = false;
  /** Whether it holds still once it has warmed up. */
  #startsPaused;
  /** @type {Set<string>} */
  #told = new Set();

  /** @param {Handle} handle @param {Parts} parts @param {Options} options */
  constructor(handle, parts, options) {
    this.#handleUntilDestroyed = handle;
    this.#flock = handle.flock();
    this.#parts = parts;
    this.#keepsEvents = Boolean(options.events);
    this.#startsPaused = Boolean(options.paused);
  }

  /** @type {(source?: import("../engine.js").Source, options?: Options) => Promise<Simulation>} */
  static async create(source = "meadow", options = {}) {
    checkNames("options", options, [...OF_START, ...OF_PLAY]);
    const { count, seed, set = {}, init, frame, columns, trustTracks, files = {}, canvas, signal } = options;
    if (canvas && !(canvas instanceof HTMLCanvasElement)) throw new TypeError("canvas: expected a <canvas> element");
    const asText = { count: count?.toString(), seed: seed?.toString(), frame: frame?.toString() };
    await requireWebGpu();
    const core = await loadCore();
    const opened = await openSource(core, source, signal);
    const written = JSON.stringify({ ...asText, set, columns, trustTracks });
    const start = opened.start.with(written, init === undefined ? init : text("init", init));
    const parts = { core, folder: new Folder(core, opened.base), lease: await leaseDevice(core) };
    /** @type {Simulation | undefined} */
    let flock;
    try {
      const { folder, lease } = parts;
      for (const [name, contents] of Object.entries(files)) await folder.add(name, contents);
      const isHandheld = Boolean(canvas) && matchMedia("(pointer: coarse)").matches;
      const style = /** @type {const} */ ([Boolean(options.transparent), isHandheld]);
      const requestFrame = () => flock && flock.#screen?.requestFrame();
      const handle = await folder.supply(
        () => start.rehearse(folder.files),
        () => core.SimulationHandle.open(lease.device, start, folder.files, canvas, ...style, requestFrame),
        signal,
      );
      flock = new Simulation(handle, parts, options);
      await flock.#gatherEvents();
      flock.#tell(await flock.#flock.warnings());
      signal?.throwIfAborted();
      if (canvas) flock.#showOn(canvas, options.onError ?? reportError);
      return flock;
    } catch (error) {
      await (flock ? flock.destroy() : parts.lease.release());
      throw error;
    }
  }

  get #handle() {
    if (!this.#handleUntilDestroyed) throw new Error("this simulation has been destroyed");
    return this.#handleUntilDestroyed;
  }

  /** @type {<T>(call: (handle: Handle) => T | Promise<T>) => Promise<T>} */
  #call(call) {
    return this.#inTurn(() => call(this.#handle));
  }

  /**
   * For a call that may step or replace the flock. Events can be taken off the GPU only while no frame steps it.
   * @type {<T>(call: (handle: Handle) => T | Promise<T>, holdsStill?: boolean) => Promise<T>}
   */
  #change(call, holdsStill = this.#keepsEvents) {
    return this.#call(async (handle) => {
      if (!holdsStill) return call(handle);
      this.#heldFor = 0;
      try {
        await this.#gatherEvents();
        return await call(handle);
      } finally {
        const owed = this.#heldFor;
        this.#heldFor = undefined;
        // Calls that come in every frame would otherwise leave no frame to step in.
        if (owed > 0) this.#advance(owed);
        this.#screen?.requestFrame();
      }
    });
  }

  async #gatherEvents() {
    if (this.#keepsEvents) await this.#handle.gatherEvents();
  }

  /** @param {string[]} warnings */
  #tell(warnings) {
    for (const warning of warnings) {
      // Its figures change as the run goes on.
      const gist = warning.replace(/[\d.,]+/g, "");
      if (!this.#told.has(gist)) console.warn(`Murmuration: ${warning}`);
      this.#told.add(gist);
    }
  }

  /** @param {number} steps */
  async #takeSteps(steps) {
    this.#flock.pause();
    for (let left = steps, batch; left > 0; left -= batch) {
      batch = this.#keepsEvents ? Math.min(left, this.#handle.batchSize()) : left;
      await this.#flock.step(batch);
      await this.#gatherEvents();
    }
  }

  /** @param {number} seconds */
  #advance(seconds) {
    if (this.#heldFor !== undefined) return void (this.#heldFor += seconds);
    const before = this.step;
    this.#handle.advance(seconds);
    if (!this.#keepsEvents || this.step === before || this.#isGathering) return;
    this.#isGathering = true;
    // A failure here is the device's, and the next frame reports it.
    this.#change(() => (this.#isGathering = false)).catch(() => {});
  }

  /** @param {HTMLCanvasElement} canvas @param {(error: Error) => void} fail */
  #showOn(canvas, fail) {
    const handle = this.#handle;
    const frame = (/** @type {number} */ seconds) => {
      const isFirst = !screen.isShown && !handle.isWarmingUp();
      if (isFirst && this.#startsPaused) this.#flock.pause();
      this.#advance(seconds);
      handle.draw();
      if (isFirst) screen.reveal();
      return handle.isBusy();
    };
    const screen = (this.#screen = new Screen(canvas, { resize: (...size) => handle.resize(...size), frame, fail }));
    wakeOnLoss(this.#parts.lease.device.webgpu(), new WeakRef(screen));
  }

  /** @param {boolean} isPaused */
  #setPaused(isPaused) {
    return this.#call((handle) => {
      this.#startsPaused = isPaused;
      // A pause would cut the warm-up short.
      if (!handle.isWarmingUp()) this.#flock[isPaused ? "pause" : "play"]();
    });
  }

  get shown() {
    return this.#screen?.shown ?? Promise.resolve(false);
  }

  get step() {
    return this.#handle.step();
  }

  get time() {
    return this.#handle.time();
  }

  get dimensions() {
    return this.#handle.dimensions();
  }

  get speciesNames() {
    return this.#handle.speciesNames();
  }

  get attributeNames() {
    return this.#handle.attributeNames();
  }

  get device() {
    if (this.#handle) this.#parts.lease.keep();
    return this.#parts.lease.device.webgpu();
  }

  /** @type {Api["run"]} */
  run(steps) {
    return this.#change(async () => {
      await this.#takeSteps(whole("steps", steps));
      this.#tell(await this.#flock.warnings());
    }, true);
  }

  /** @type {Api["record"]} */
  record(steps, every = 1) {
    return this.#change(async (handle) => {
      const frames = Math.floor(whole("steps", steps) / whole("steps between frames", every, 1));
      /** @type {import("../engine.js").Recording} */
      const recording = { step: [], ids: [], positions: [], velocities: [] };
      for (let frame = 0; frame <= frames; frame++) {
        await this.#takeSteps(frame === 0 ? 0 : every);
        recording.step.push(this.step);
        recording.ids.push(await handle.ids());
        recording.positions.push(await handle.positions());
        recording.velocities.push(await handle.velocities());
      }
      await this.#takeSteps(steps % every);
      return recording;
    }, true);
  }

  /** @type {Api["reset"]} */
  reset(seed) {
    return this.#change((handle) => handle.reset(seed?.toString()).then(() => this.#gatherEvents()));
  }

  /** @type {Api["get"]} */
  get(key) {
    return this.#call((handle) => JSON.parse(handle.get(key === undefined ? key : text("key", key))));
  }

  /** @type {(key: string | Record<string, unknown>, value?: unknown) => Promise<void>} */
  async set(key, value) {
    const changes = typeof key === "object" ? Object.entries(key) : [/** @type {const} */ ([text("key", key), value])];
    const [keys, values] = [changes.map(([key]) => key), changes.map(([key, value]) => json(key, value))];
    await this.#change(async (handle) => {
      await this.#parts.folder.supply(
        () => handle.rehearseSet(keys, values),
        () => this.#flock.set(keys, values),
      );
      await this.#gatherEvents();
    });
  }

  count = () => this.#call(async (handle) => (await handle.counts()).reduce((sum, count) => sum + count, 0));
  positions = () => this.#call((handle) => handle.positions());
  velocities = () => this.#call((handle) => handle.velocities());
  ids = () => this.#call((handle) => handle.ids());
  species = () => this.#call((handle) => handle.species());
  neighbours = () => this.#call((handle) => handle.column("neighbours"));
  fed = () => this.#call((handle) => handle.column("fed"));
  parents = () => this.#call((handle) => handle.lives(0));
  born = () => this.#call((handle) => handle.lives(1));
  /** @type {Api["attribute"]} */
  attribute = (name) => this.#call((handle) => handle.attribute(text("name", name)));
  /** @type {Api["field"]} */
  field = (name) => this.#call((handle) => handle.field(text("name", name)));
  checkpoint = () => this.#call((handle) => handle.checkpoint());
  warnings = () => this.#call(() => this.#flock.warnings());
  scenario = () => this.#call(() => this.#flock.scenario());
  state = () => this.#call(() => this.#flock.state());
  play = () => this.#setPaused(false);
  pause = () => this.#setPaused(true);
  /** @type {() => Promise<import("./sliders.js").Control[]>} */
  [CONTROLS] = () => this.#call((handle) => JSON.parse(handle.controls()));

  /** @type {Api["assign"]} */
  async assign(ids, given) {
    if (typeof ids !== "object") throw new TypeError("ids: expected an array, or null for all boids");
    checkNames("columns", given, ["positions", "velocities", "attributes"]);
    const vectors = [given.positions, given.velocities].map((own) => (own === undefined ? own : floats(own, this.dimensions)));
    const columns = new this.#parts.core.Columns(...vectors);
    for (const [name, values] of Object.entries(given.attributes ?? {})) columns.addAttribute(name, floats(values));
    const chosen = ids === null ? undefined : BigUint64Array.from(Array.from(ids), idOf);
    this.#tell(await this.#change((handle) => handle.assign(chosen, columns), true));
  }

  /** @type {Api["setField"]} */
  async setField(name, values) {
    const cells = floats(values);
    await this.#change((handle) => handle.setField(text("name", name), cells), true);
  }

  /** @type {Api["metrics"]} */
  async metrics(options = {}) {
    checkNames("options", options, ["link"]);
    const written = await this.#call((handle) => handle.metrics(options.link));
    /** @type {[Record<string, number>[], string[]]} */
    const [rows, warnings] = JSON.parse(written, (_, value) => value ?? NaN);
    this.#tell(warnings);
    return Object.fromEntries(rows.map(({ species, ...row }) => [species, row]));
  }

  /** @type {Api["takeEvents"]} */
  async takeEvents() {
    if (!this.#keepsEvents) throw new Error("events are kept only with Simulation.create(…, { events: true })");
    /** @type {{ event_type: string, event_contents: { t: number } }[]} */
    const events = await this.#change((handle) => JSON.parse(handle.takeEvents()));
    return events.map(({ event_type, event_contents }) => ({ event_type, ...event_contents }));
  }

  /** @type {Api["picture"]} */
  picture(width, height, { transparent = false } = {}) {
    return this.#call(async (handle) => {
      const bytes = await handle.picture(whole("pixels", width, 1), whole("pixels", height, 1), transparent);
      return new ImageData(new Uint8ClampedArray(bytes.buffer), width, height);
    });
  }

  /** @type {Api["point"]} */
  point(at, { attracts = false } = {}) {
    if (!this.#screen) throw new Error("this flock has no canvas; use push");
    if (!this.#screen.isOpen) return;
    const place = at && this.#screen.placeOf(at);
    if (place) this.#handle.pointAt(place.x, place.y, attracts);
    else this.#handle.stopPushing();
  }

  /** @type {Api["advance"]} */
  advance(seconds) {
    if (!(seconds >= 0 && seconds < Infinity)) throw new RangeError(`expected some seconds, found ${seconds}`);
    if (this.#handleUntilDestroyed && this.#heldFor === undefined) this.#flock.play();
    this.#advance(seconds);
  }

  /** @type {Api["push"]} */
  push(push) {
    if (!push) return this.#handle.stopPushing();
    checkNames("push", push, ["position", "axis", "radius", "weight"]);
    const [position, axis] = [push.position, push.axis ?? [0, 0]].map(vector);
    if (![...position, ...axis, push.radius, push.weight].every(Number.isFinite)) {
      throw new RangeError("push: expected a position, a radius and a weight, all of finite numbers");
    }
    this.#handle.push(position, axis, push.radius, push.weight);
  }

  /** @type {Api["poses"]} */
  poses() {
    const [buffer, attributes] = this.#handle.poses();
    const ends = [0, ...this.#handle.slotEnds()];
    const ranges = this.speciesNames.map((name, index) => [
      name,
      { first: ends[index], count: ends[index + 1] - ends[index] },
    ]);
    return { buffer, attributes, count: ends[ends.length - 1], species: Object.fromEntries(ranges) };
  }

  destroy() {
    this.#screen?.close();
    return this.#inTurn(() => {
      const handle = this.#handleUntilDestroyed;
      if (!handle) return;
      this.#handleUntilDestroyed = undefined;
      handle.close();
      for (const part of [handle, this.#flock, this.#parts.folder.files]) part.free();
      this.#parts.lease.release();
    });
  }
}

/**
 * A paused flock draws no frame that would notice. The device may outlive the flock, and must not keep it.
 * @type {(device: GPUDevice, screen: WeakRef<Screen>) => void}
 */
const wakeOnLoss = (device, screen) => void device.lost.then(() => screen.deref()?.requestFrame());
