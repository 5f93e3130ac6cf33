// The readers of meshes, pictures and text, which are a module of their own. src/geometry/readers says why.

/** @typedef {typeof import("../murmuration_readers.js")} Readers */

/** @type {Promise<Readers> | undefined} */
let loading;
/** @type {Readers | undefined} */
let readers;
let wereMissed = false;

/** @type {(name: string, values: Uint8Array, fetch: (name: string) => Uint8Array) => Uint8Array} */
export function callReader(name, values, fetch) {
  wereMissed ||= !readers;
  if (!readers) throw new Error("they have not been loaded");
  return readers.answer(name, values, { fetch });
}

export async function loadReaders() {
  loading ??= import("../murmuration_readers.js").then((module) => module.default().then(() => module));
  // A later flock tries again.
  loading.catch(() => (loading = undefined));
  readers = await loading;
}

/**
 * Gives what `rehearse` does with the readers at hand. They are loaded only if it calls one.
 * @type {<T>(rehearse: () => T) => Promise<T>}
 */
export async function withReaders(rehearse) {
  wereMissed = false;
  const result = rehearse();
  if (!wereMissed) return result;
  await loadReaders();
  return rehearse();
}
