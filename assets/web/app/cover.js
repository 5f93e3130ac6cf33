// What covers the canvas: progress while the viewer loads, and the reason if it can't run.

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {number} bytes that have just arrived */
export function advance(bytes) {
  /** @type {HTMLProgressElement} */ (find("progress")).value += bytes;
}

export const reason = () => find("#reason").textContent;

export function lift() {
  find("#cover").hidden = true;
}

/**
 * @param {string} cause
 * @param {{ link?: string }} [extras] `link` opens the scenario that was running
 */
export function explain(cause, { link } = {}) {
  find("#reason").textContent = cause;
  find("#reopen").hidden = !link;
  if (link) {
    find("#reopen a").onclick = (event) => {
      // A link that differs only after the # would not load the page again.
      event.preventDefault();
      history.replaceState(null, "", link);
      location.reload();
    };
    find("#reopen a").setAttribute("href", link);
  }
  find("progress").hidden = find("canvas").hidden = true;
  find("#cover").hidden = false;
}
