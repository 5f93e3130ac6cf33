// Fetches what a flock starts from: its scenario, and the files that this names.

import { bytesOf } from "./calls.js";
import { withReaders } from "./readers.js";

/** @typedef {import("./device.js").Core} Core */

/** @param {URL} address */
async function download(address) {
  const response = await fetch(address).catch((error) => Promise.reject(new Error(`${address}: ${error.message}`)));
  if (!response.ok) throw new Error(`${address} gave status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/**
 * Also gives the address from which the scenario's paths start. A link may be anybody's, and so has none.
 * @param {Core} core
 * @param {import("../engine.js").Source} source
 */
export async function openSource({ Start }, source) {
  const base = new URL(globalThis.document?.baseURI ?? location.href);
  if (source instanceof URL || (typeof source === "string" && /^[^\n=]+\.(toml|ckpt)$/i.test(source))) {
    const address = new URL(source, base);
    const start = Start.fromFile(address.pathname.replace(/.*\//, ""), await download(address));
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
   * @type {<T>(rehearse: () => string[], act: () => Promise<T>) => Promise<T>}
   */
  async supply(rehearse, act) {
    /** @type {Map<string, string>} */
    const failures = new Map();
    const isNew = (/** @type {string} */ name) =>
      this.#base && !failures.has(name) && !this.#given.has(name.replace(/.*[/\\]/, ""));
    // A mesh names further files.
    for (let names; (names = [...new Set(await withReaders(rehearse))].filter(isNew)).length > 0; ) {
      await Promise.all(names.map((name) => this.#fetch(name).catch((error) => failures.set(name, error.message))));
    }
    const reasons = [...failures.values()];
    if (reasons.length === 0) return act();
    return act().catch((error) => Promise.reject(new Error(`${error.message} (${reasons.join("; ")})`)));
  }

  /** @param {string} name a path, and never a whole address */
  async #fetch(name) {
    const address = new URL(name.split(/[/\\]+/).map(encodeURIComponent).join("/"), this.#base);
    this.files.add(name, await download(address));
  }
}
