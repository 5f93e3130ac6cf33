// The replay page: plays the chunks in its own file, in a loop.

import { Camera } from "murmur/camera.js";
import { Chunks } from "murmur/chunks.js";
import { offerControls } from "murmur/controls.js";
import { Legend } from "murmur/legend.js";
import { between } from "murmur/packed.js";
import { element, grouped, introduce, setText } from "murmur/page.js";
import { View } from "murmur/view.js";

/** After a pause in drawing, as in a hidden tab, the playhead moves on by no more than this. */
const LONGEST_LEAP_SECONDS = 0.25;

/** @type {{header: import("murmur/packed.js").Header, frame_rate: number, differences: number[]}} */
const { header, frame_rate, differences } = JSON.parse(element("replay", HTMLScriptElement).text);
const chunks = new Chunks(header, differences);
const canvas = element("flock", HTMLCanvasElement);
const play = element("play", HTMLButtonElement);
const scrubber = element("scrubber", HTMLInputElement);
const speed = element("speed", HTMLSelectElement);

/** In frames. It is between two only while playing. */
let playhead = 0;
let isPlaying = false;
let isStale = true;
let isLoading = true;
/** A finger or the mouse has the scrubber. */
let isHeld = false;
const camera = new Camera(header, canvas, () => (isStale = true));
const view = new View(canvas, camera);
const legend = new Legend(header);

/** @param {boolean} shouldPlay */
function setPlaying(shouldPlay) {
  isPlaying = shouldPlay;
  play.textContent = isPlaying ? "Pause" : "Play";
  if (!isPlaying) seek(Math.floor(playhead));
}

/** @param {number} frame */
function seek(frame) {
  playhead = (frame + chunks.frames) % chunks.frames;
  scrubber.valueAsNumber = Math.floor(playhead);
  isStale = true;
}

/** @param {number} frames */
function moveBy(frames) {
  setPlaying(false);
  seek(playhead + frames);
}

async function show() {
  isStale = false;
  const share = playhead % 1;
  const { packed, following } = await chunks.pair(Math.floor(playhead));
  legend.note(packed);
  view.draw(following && share > 0 ? between(header, packed, following, share) : packed);
  setText("step", grouped(packed.step));
}

/** A long file plays while the rest of it is still coming. */
function gather() {
  isLoading = document.readyState === "loading";
  const isWhole = chunks.gather();
  scrubber.max = String(Math.max(chunks.frames - 1, 0));
  const reach = chunks.frames > 0 ? ` It plays up to step ${grouped(chunks.lastStep)}.` : "";
  setText("notice", isWhole ? "" : `${isLoading ? "This file is still loading." : "This file was cut short."}${reach}`);
}

/** Until all has come, it waits at the end rather than start again. @param {number} frames */
const playOn = (frames) => seek(isLoading ? Math.min(playhead + frames, chunks.frames - 1) : playhead + frames);

async function run() {
  const nextFrame = () => new Promise(requestAnimationFrame);
  for (gather(); isLoading && chunks.frames === 0; gather()) await nextFrame();
  if (chunks.frames === 0) return giveUp("This file was cut short before its first frame.");
  listen();
  let before = await nextFrame();
  for (;;) {
    if (isLoading) gather();
    if (isStale) await show();
    const now = await nextFrame();
    const seconds = Math.min((now - before) / 1000, LONGEST_LEAP_SECONDS);
    if (isPlaying && !isHeld) playOn(seconds * frame_rate * Number(speed.value));
    before = now;
  }
}

function listen() {
  const [toggle, back, forward] = [() => setPlaying(!isPlaying), () => moveBy(-1), () => moveBy(1)];
  play.onclick = toggle;
  element("back", HTMLElement).onclick = back;
  element("forward", HTMLElement).onclick = forward;
  scrubber.onpointerdown = () => (isHeld = true);
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (isHeld = false));
  scrubber.oninput = () => seek(scrubber.valueAsNumber);
  new ResizeObserver(() => (isStale = true)).observe(canvas);
  const actions = { ArrowLeft: back, ArrowRight: forward };
  offerControls([
    { does: "Play or pause", gesture: "Play, Pause", keys: "Space", actions: { " ": toggle } },
    { does: "Move by a frame", gesture: "The buttons beside that", keys: "← and →", actions },
    { does: "Change the speed", gesture: "The list", keys: "↑ and ↓ in the list" },
    ...camera.controls({ hasArrows: false }),
  ]);
  const stillness = matchMedia("(prefers-reduced-motion: reduce)");
  stillness.onchange = () => setPlaying(isPlaying && !stillness.matches);
  setPlaying(!stillness.matches);
}

/** @param {string} reason */
function giveUp(reason) {
  setText("notice", reason);
  for (const control of document.querySelectorAll("nav > *")) control.toggleAttribute("disabled", true);
}

introduce(header);
run().catch((error) => giveUp(`The replay has stopped, perhaps because this file is damaged. ${error}`));
document.addEventListener("DOMContentLoaded", () => chunks.frames > 0 && gather());
