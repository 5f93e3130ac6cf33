// A page's keys, and the list of its controls. One table makes both, so the list stays true.

import { element } from "murmur/page.js";

/**
 * @typedef {object} Control
 * @property {string} does
 * @property {string} gesture
 * @property {string} [keys] as the list names them
 * @property {Record<string, () => void>} [actions] by a key's name, such as `ArrowUp` or `Shift+ArrowUp`
 */

/** These replace any that the page had. @param {Control[]} controls */
export function offerControls(controls) {
  const [dialog, button] = [element("controls", HTMLDialogElement), element("show-controls", HTMLElement)];
  const show = () => dialog.showModal();
  const all = [...controls, { does: "See this list", gesture: "Controls", keys: "?", actions: { "?": show } }];

  const rows = element("control-rows", HTMLTableSectionElement);
  rows.replaceChildren();
  for (const { does, gesture, keys = "" } of all) {
    const row = rows.insertRow();
    for (const text of [does, gesture, keys]) row.insertCell().textContent = text;
  }
  button.hidden = false;
  button.onclick = show;
  element("close-controls", HTMLElement).onclick = () => dialog.close();

  const actions = new Map(all.flatMap((control) => Object.entries(control.actions ?? {})));
  document.onkeydown = (event) => {
    if (dialog.open || isSpokenFor(event)) return;
    // A character may need Shift on one keyboard and not on another.
    const action = actions.get(event.shiftKey && event.key.length > 1 ? `Shift+${event.key}` : event.key);
    if (!action) return;
    event.preventDefault();
    action();
  };
  // Firefox would also press the button that has the focus. Enter does that.
  document.onkeyup = (event) => {
    if (!dialog.open && event.key === " " && actions.has(" ")) event.preventDefault();
  };
}

/** The browser's shortcuts, and the scrolling of a long description. @param {KeyboardEvent} event */
function isSpokenFor({ altKey, ctrlKey, metaKey, key, target }) {
  const isScrolling = target === element("description", HTMLElement) && ["ArrowUp", "ArrowDown"].includes(key);
  return altKey || ctrlKey || metaKey || isScrolling;
}
