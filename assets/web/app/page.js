// What the page does for the viewer. src/viewer/web/page.rs is the other side, and says what each part is for.

import { explain } from "./cover.js";

/** Phones and tablets have small GPUs, and batteries. */
const HANDHELD_FLOCK = 50_000;
/** In milliseconds. A browser may read a download only once the user has agreed to it. */
const DOWNLOAD_LIFETIME = 60_000;

export const picker = /** @type {HTMLInputElement} */ (document.querySelector("#picker"));
const focus = /** @type {HTMLElement} */ (document.querySelector("#focus"));

export const page = {
  canvas: /** @type {HTMLCanvasElement} */ (document.querySelector("canvas")),
  fluidFlock: matchMedia("(pointer: coarse)").matches ? HANDHELD_FLOCK : undefined,
  prefersStillness: () => matchMedia("(prefers-reduced-motion: reduce)").matches,
  address: () => location.origin + location.pathname,
  fragment: () => location.hash,
  pickFile: () => picker.click(),

  /** @param {string} name */
  parameter: (name) => new URLSearchParams(location.search).get(name),

  /**
   * @param {string} name
   * @param {Uint8Array<ArrayBuffer>} bytes
   */
  download(name, bytes) {
    const href = URL.createObjectURL(new Blob([bytes]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_LIFETIME);
  },

  /** @param {string} text */
  copyText: (text) => navigator.clipboard.writeText(text).catch(() => console.warn("The browser refused the clipboard.")),

  /** @param {string} link */
  async shareLink(link) {
    try {
      await navigator.clipboard.writeText(link);
      return true;
    } catch {
      history.replaceState(null, "", link);
      return false;
    }
  },

  /**
   * @param {string} description
   * @param {number[]} box
   */
  announce(description, ...box) {
    const [left, top, width, height] = box.map((length) => `${length}px`);
    Object.assign(focus.style, { left, top, width, height });
    focus.textContent = description;
  },

  /**
   * @param {string} cause
   * @param {string} [link]
   */
  giveUp: (cause, link) => explain(`The viewer has stopped and could not start again, because ${cause}`, { link }),
};
