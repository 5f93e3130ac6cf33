// Leaves some input to the browser and to a page round this one. winit cancels whatever reaches the canvas, which would
// take reloading, scrolling and the way out by Tab.

import { page } from "./page.js";

/** With Ctrl or Cmd, these edit the overlay's text inputs, or undo and redo. */
const EDITING_KEYS = /^([ayzZ]|Arrow.*|Backspace|Control|Meta|Shift)$/;
const SCROLLING_KEYS = ["PageUp", "PageDown", "Home", "End"];

const { isFramed, isAmidPage } = page;

/** @param {import("./murmuration.js").ViewerHandle} flock */
export function yieldInput(flock) {
  /**
   * @template {keyof WindowEventMap} Type
   * @param {Type} type @param {(event: WindowEventMap[Type]) => boolean} isTheirs
   */
  const leave = (type, isTheirs) =>
    addEventListener(type, (event) => event.target === page.canvas && isTheirs(event) && event.stopPropagation(), {
      capture: true,
      passive: true,
    });
  leave("keydown", (event) => {
    if (event.key === "Tab") return (isFramed || !event.shiftKey) && flock.passesOnTab(event.shiftKey);
    return isForBrowser(event) || (isAmidPage() && SCROLLING_KEYS.includes(event.key));
  });
  // A pinch on a touchpad comes as a wheel with Ctrl.
  leave("wheel", ({ ctrlKey, metaKey }) => isAmidPage() && !ctrlKey && !metaKey);
  leave("touchstart", ({ touches }) => isAmidPage() && touches.length === 1);
  // winit takes the focus at each press, and with it the page's keys. Tab still comes here.
  const takeFocus = page.canvas.focus.bind(page.canvas);
  page.canvas.focus = (options) => (isAmidPage() ? undefined : takeFocus(options));
  page.canvas.addEventListener("mousedown", (event) => isAmidPage() && event.preventDefault());
  document.documentElement.classList.toggle("amid-page", isAmidPage());
}

/** @param {KeyboardEvent} event */
function isForBrowser({ key, ctrlKey, metaKey, altKey }) {
  return (
    /^F([2-9]|1\d)$/.test(key) ||
    (altKey && key.startsWith("Arrow")) ||
    ((ctrlKey || metaKey) && !EDITING_KEYS.test(key))
  );
}
