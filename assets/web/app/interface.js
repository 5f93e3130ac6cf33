// `window.murmur`, as docs/web.md describes it. Later releases must keep all of this working.

import { bytesOf, json, takingTurns, text, whole } from "./engine/calls.js";
import { loadReaders } from "./engine/readers.js";
import { Start } from "./murmuration.js";

/** @typedef {ReturnType<typeof createInterface>} Murmur */

/** @param {Promise<import("./murmuration.js").ViewerHandle>} started */
export function createInterface(started) {
  const queue = takingTurns();
  const handles = started.then((viewer) => ({ flock: viewer.flock(), files: viewer.files() }));
  // Each call reports a failed start.
  handles.catch(() => {});

  /** @type {<T>(call: (own: Awaited<typeof handles>) => T | Promise<T>) => Promise<T>} */
  const inTurn = (call) => queue(() => handles.then(call));

  return Object.freeze({
    /** @type {(scenario: string, state?: string, part?: {frame?: number | string, columns?: string}) => Promise<void>} */
    load: (scenario, state, part) =>
      inTurn(({ flock }) => {
        const start = Start.fromText(text("scenario", scenario));
        if (state === undefined) return flock.load(start);
        const options = { frame: part?.frame?.toString(), columns: text("columns", part?.columns ?? "") };
        return flock.load(start.with(JSON.stringify(options), text("state", state)));
      }),
    /** @type {(key: string, value: unknown) => Promise<void>} */
    set: (key, value) => inTurn(({ flock }) => flock.set([text("key", key)], [json(key, value)])),
    /** @type {(name: string, contents: Blob | BufferSource | string) => Promise<void>} */
    addFile: (name, contents) =>
      inTurn(async ({ files }) => {
        await loadReaders();
        files.add(text("name", name), await bytesOf(contents));
      }),
    pause: () => inTurn(({ flock }) => flock.pause()),
    play: () => inTurn(({ flock }) => flock.play()),
    step: (steps = 1) => inTurn(({ flock }) => flock.step(whole("steps", steps))),
    stepCount: () => inTurn(({ flock }) => flock.stepCount()),
    scenario: () => inTurn(({ flock }) => flock.scenario()),
    state: () => inTurn(({ flock }) => flock.state()),
    warnings: () => inTurn(({ flock }) => flock.warnings()),
  });
}
