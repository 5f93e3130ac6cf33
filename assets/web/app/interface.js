// `window.murmur`, as docs/web.md describes it. Later releases must keep all of this working.

/** @typedef {ReturnType<typeof createInterface>} Murmur */

/** @param {Promise<import("./murmuration.js").ViewerHandle>} started */
export function createInterface(started) {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();

  /**
   * Calls run in the order in which they were made, once the viewer has started.
   * @template T
   * @param {(flock: Awaited<typeof started>) => T | Promise<T>} call
   */
  function inTurn(call) {
    const result = last.then(() => started).then(call);
    last = result.catch(() => {});
    return result;
  }

  return Object.freeze({
    /** @type {(scenario: string, state?: string, part?: {frame?: number | string, columns?: string}) => Promise<void>} */
    load: (scenario, state, part) =>
      inTurn((flock) =>
        flock.load(
          text("scenario", scenario),
          state === undefined ? state : text("state", state),
          part?.frame?.toString(),
          text("columns", part?.columns ?? ""),
        ),
      ),
    /** @type {(key: string, value: unknown) => Promise<void>} */
    set: (key, value) => inTurn((flock) => flock.set(text("key", key), json(key, value))),
    /** @type {(name: string, bytes: Blob | BufferSource | string) => Promise<void>} */
    addFile: (name, bytes) =>
      inTurn(async (flock) => flock.addFile(text("name", name), new Uint8Array(await new Blob([bytes]).arrayBuffer()))),
    pause: () => inTurn((flock) => flock.pause()),
    play: () => inTurn((flock) => flock.play()),
    step: (steps = 1) => inTurn((flock) => flock.step(count(steps))),
    stepCount: () => inTurn((flock) => flock.stepCount()),
    scenario: () => inTurn((flock) => flock.scenario()),
    state: () => inTurn((flock) => flock.state()),
    warnings: () => inTurn((flock) => flock.warnings()),
  });
}

// WebAssembly would take a value of the wrong type as some other value, without a word.

/** @type {(name: string, value: unknown) => string} */
function text(name, value) {
  if (typeof value !== "string") throw new TypeError(`${name}: expected a string, found ${typeof value}`);
  return value;
}

/** @param {number} steps */
function count(steps) {
  if (steps !== steps >>> 0)
    throw new RangeError(`expected a whole number of steps from 0 to ${2 ** 32 - 1}, found ${steps}`);
  return steps;
}

/** @type {(key: string, value: unknown) => string} */
function json(key, value) {
  const written = JSON.stringify(value) ?? "null";
  // JSON writes NaN as null, which would remove the key.
  if (written === "null" && value !== null) throw new TypeError(`${key}: ${String(value)} is no value for a setting`);
  return written;
}
