// Fetches what a flock starts from: its scenario, and the files that this names.

import { bytesOf } from "./calls.js";
import { withReaders } from "./readers.js";

/** @typedef {import("./device.js").Core} Core */

const ADDRESS = /^[^\n=?#]+\.(toml|ckpt)(\?[^\n#]*)?$/i;

/** @param {string} path */
const lastPart = (path) => path.replace(/.*[/\\]/, "");

/** @param {URL} address @param {AbortSignal} [signal] */
async function download(address, signal) {
  const response = await fetch(address, { signal }).catch((cause) => {
    signal?.throwIfAborted();
    throw new Error(`${address}: ${cause.message}`, { cause });
  });
  if (!response.ok) throw new Error(`${address} gave status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/**
 * Also gives the address from which the scenario's paths start. A link may be anybody's, and so has none.
 * @param {Core} core
 * @param {import("../engine.js").Source} source
 * @param {AbortSignal} [signal]
 */
export async function openSource({ Start }, source, signal) {
  const base = new URL(globalThis.document?.baseURI ?? location.href);
  if (source instanceof URL || (typeof source === "string" && ADDRESS.test(source))) {
    const address = new URL(source, base);
    const start = Start.fromFile(lastPart(address.pathname), await download(address, signal));
    return { start, base: address };
  }
  if (typeof source === "string") {
    const start = Start.fromText(source);
    return { start, base: start.isLink() ? undefined : base };
  }
  if (source instanceof Blob || source instanceof ArrayBuffer || ArrayBuffer.isView(source)) {
    return { start: Start.fromFile("scenario", await bytesOf(source)), base };
  }
  return { start: Start.fromSettings(JSON.stringify(source)), base };
}

/** The files of one flock. */
export class Folder {
  /** The names of those that were given, which also serve a path that ends in one. @type {Set<string>} */
  #given = new Set();
  /** The last parts of the others. @type {Set<string>} */
  #fetched = new Set();
  #base;

  /** @param {Core} core @param {URL} [base] left out, nothing is fetched */
  constructor(core, base) {
    this.files = new core.Files();
    this.#base = base;
  }

  /** @type {(name: string, contents: Blob | BufferSource | string) => Promise<void>} */
  async add(name, contents) {
    this.files.add(name, await bytesOf(contents));
    this.#given.add(name);
  }

  /**
   * Fetches what `rehearse` misses, and then does `act`. A file that fails is no error until `act` needs it.
   * @type {<T>(rehearse: () => string[], act: () => Promise<T>, signal?: AbortSignal) => Promise<T>}
   */
  async supply(rehearse, act, signal) {
    /** @type {Map<string, Error>} */
    const failures = new Map();
    const isNew = (/** @type {string} */ name) => this.#base && !failures.has(name) && !this.#given.has(lastPart(name));
    // A mesh names further files.
    for (let names; (names = [...new Set(await withReaders(rehearse))].filter(isNew)).length > 0; ) {
      await Promise.all(names.map((name) => this.#fetch(name, signal).catch((error) => failures.set(name, error))));
      signal?.throwIfAborted();
    }
    // The engine would take one of the same name from another folder in its place.
    for (const [name, error] of failures) if (this.#fetched.has(lastPart(name))) throw error;
    if (failures.size === 0) return act();
    const reasons = Array.from(failures.values(), ({ message }) => message).join("; ");
    return act().catch((cause) => Promise.reject(new Error(`${cause.message} (${reasons})`, { cause })));
  }

  /** @param {string} name a path, and never a whole address @param {AbortSignal} [signal] */
  async #fetch(name, signal) {
    const address = new URL(name.split(/[/\\]+/).map(encodeURIComponent).join("/"), this.#base);
    this.files.add(name, await download(address, signal));
    this.#fetched.add(lastPart(name));
  }
}
