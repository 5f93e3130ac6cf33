// What the engine's `Simulation` and the viewer's `window.murmur` both do with a call before it reaches WebAssembly.

/** Gives a function that runs calls one after another, in the order in which they were made. */
export function takingTurns() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  /** @type {<T>(call: () => T | Promise<T>) => Promise<T>} */
  return (call) => {
    const result = last.then(call);
    last = result.catch(() => {});
    return result;
  };
}

// WebAssembly would take a value of the wrong type as some other value, without a word.

/** @type {(name: string, value: unknown) => string} */
export function text(name, value) {
  if (typeof value !== "string") throw new TypeError(`${name}: expected a string, found ${typeof value}`);
  return value;
}

/** @type {(things: string, number: number, least?: number) => number} */
export function whole(things, number, least = 0) {
  if (number !== number >>> 0 || number < least) {
    throw new RangeError(`expected a whole number of ${things} from ${least} to ${2 ** 32 - 1}, found ${number}`);
  }
  return number;
}

/** @type {(key: string, value: unknown) => string} */
export function json(key, value) {
  const written = JSON.stringify(value) ?? "null";
  // JSON writes NaN as null, which would remove the key.
  if (written === "null" && value !== null) throw new TypeError(`${key}: ${String(value)} is no value for a setting`);
  return written;
}

/** @type {(contents: Blob | BufferSource | string) => Promise<Uint8Array>} */
export const bytesOf = async (contents) => new Uint8Array(await new Blob([contents]).arrayBuffer());

/** @type {(name: string, given: object, known: string[]) => void} */
export function checkNames(name, given, known) {
  const wrong = Object.keys(given).find((key) => !known.includes(key));
  if (wrong !== undefined) throw new TypeError(`${name}: there is no \`${wrong}\`; expected ${known.join(", ")}`);
}
