// A phone raises its keyboard only for a real input, and then covers the panel with it. So a tapped input of the
// overlay gets a twin at the top of the page, which passes on what is typed.

import { page } from "./page.js";

/** @typedef {{label: string, text: string, keyboard: "decimal" | "line" | "lines"}} Input */

const form = /** @type {HTMLFormElement} */ (document.querySelector("#typing"));
const label = /** @type {HTMLElement} */ (form.querySelector("span"));
const line = /** @type {HTMLInputElement} */ (form.querySelector("input"));
const lines = /** @type {HTMLTextAreaElement} */ (form.querySelector("textarea"));

/** @param {import("./murmuration.js").ViewerHandle} flock */
export function followTaps(flock) {
  page.canvas.addEventListener("touchend", ({ touches }) => {
    const input = touches.length === 0 && flock.tappedInput();
    form.hidden = !input;
    if (input) show(JSON.parse(input));
  });
  for (const twin of [line, lines]) twin.addEventListener("input", () => flock.fill(twin.value));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    flock.leaveInput();
    form.hidden = true;
    page.canvas.focus();
  });
}

/** @param {Input} input */
function show({ label: name, text, keyboard }) {
  const twin = keyboard === "lines" ? lines : line;
  [line.hidden, lines.hidden] = [twin !== line, twin !== lines];
  Object.assign(twin, { value: text, inputMode: keyboard === "decimal" ? "decimal" : "text", ariaLabel: name });
  label.textContent = name;
  lines.rows = Math.min(text.split("\n").length + 1, 10);
  twin.focus();
  if (twin === line) line.select();
}
