// The replay page: plays the chunks in its own file, in a loop.

import { element, grouped, introduce, setText } from "murmur/page.js";
import { Chunks } from "murmur/chunks.js";
import { between } from "murmur/packed.js";
import { View } from "murmur/view.js";

/** After a pause in drawing, as in a hidden tab, the playhead moves on by no more than this. */
const LONGEST_LEAP_SECONDS = 0.25;

/** @type {{header: import("murmur/packed.js").Header, frame_rate: number, differences: number[]}} */
const { header, frame_rate, differences } = JSON.parse(element("replay", HTMLScriptElement).text);
const chunks = new Chunks(header, differences);
const play = element("play", HTMLButtonElement);
const scrubber = element("scrubber", HTMLInputElement);
const speed = element("speed", HTMLSelectElement);

/** In frames. */
let playhead = 0;
let isPlaying = true;
let isStale = true;
const view = new View(element("flock", HTMLCanvasElement), header, () => (isStale = true));

/** @param {boolean} shouldPlay */
function setPlaying(shouldPlay) {
  isPlaying = shouldPlay;
  play.textContent = isPlaying ? "Pause" : "Play";
}

/** @param {number} frame */
function seek(frame) {
  playhead = (frame + chunks.frames) % chunks.frames;
  scrubber.valueAsNumber = Math.floor(playhead);
  isStale = true;
}

async function show() {
  isStale = false;
  const share = playhead % 1;
  const { packed, following } = await chunks.pair(Math.floor(playhead));
  view.draw(following && share > 0 ? between(header, packed, following, share) : packed);
  setText("step", grouped(packed.step));
}

async function run() {
  const nextFrame = () => new Promise(requestAnimationFrame);
  let before = await nextFrame();
  for (;;) {
    if (isStale) await show();
    const now = await nextFrame();
    const seconds = Math.min((now - before) / 1000, LONGEST_LEAP_SECONDS);
    if (isPlaying && !scrubber.matches(":active")) seek(playhead + seconds * frame_rate * Number(speed.value));
    before = now;
  }
}

introduce(header);
scrubber.max = String(chunks.frames - 1);
scrubber.oninput = () => seek(scrubber.valueAsNumber);
play.onclick = () => setPlaying(!isPlaying);
document.onkeydown = (event) => {
  // A control that has the focus has its own use for these keys.
  if (event.target === speed || (event.key === " " && event.target === play)) return;
  const move = { ArrowLeft: -1, ArrowRight: 1, " ": 0 }[event.key];
  if (move === undefined) return;
  event.preventDefault();
  setPlaying(move === 0 && !isPlaying);
  seek(Math.floor(playhead) + move);
};
if (chunks.frames > 0) run();
else setText("notice", "this file was cut off before its first frame");
