// Fetches the viewer and starts it.

import { runCheck } from "./check.js";
import * as cover from "./cover.js";
import { listen } from "./input.js";
import { createInterface } from "./interface.js";
import { answerMessages } from "./messages.js";
import instantiate, { start } from "./murmuration.js";
import { page } from "./page.js";
import { keepUpToDate } from "./storage.js";
import { followTaps } from "./typing.js";
import { yieldInput } from "./yielding.js";

/** advice.js has already said why. */
class Unsupported extends Error {}

async function fetchViewer() {
  const response = await fetch(new URL("murmuration_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url} gave status ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, stream) {
      cover.advance(chunk.length);
      stream.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter), { headers: { "Content-Type": "application/wasm" } });
}

async function load() {
  if (!(await Reflect.get(window, "isBrowserFit"))) throw new Unsupported(cover.reason());
  await instantiate({ module_or_path: await fetchViewer() });
}

/** @param {Error} error */
function explainFailure(error) {
  if (!(error instanceof Unsupported)) cover.explain(`The viewer could not start: ${error.message}`);
}

/** @param {() => string | undefined} complaint about the address */
async function launch(complaint) {
  await load();
  const flock = await start(page);
  for (const attach of [listen, yieldInput, followTaps, keepUpToDate]) attach(flock);
  const wrong = complaint();
  if (wrong) flock.complain(wrong);
  cover.lift();
  if (!page.isFramed) page.canvas.focus();
  return flock;
}

// A panic ends in this error, and nothing can run after it.
addEventListener("error", ({ error }) => {
  if (error instanceof WebAssembly.RuntimeError)
    cover.explain("The viewer has crashed. The browser's console says why.");
});

if (page.parameter("check") === null) {
  const started = launch(() => wrongOrigin);
  started.catch(explainFailure);
  const murmur = createInterface(started);
  const wrongOrigin = answerMessages(murmur);
  Object.assign(window, { murmur });
} else {
  load().then(runCheck).catch(explainFailure);
}
